//! CAPZ's round trip, by version: from the spec to a request, from Azure's reply back to a spec, and the comparison.

use super::record::{Plan, Reference};
use crate::families::legacy::compare::unset;
use crate::families::legacy::compare::version::Version;
use crate::families::legacy::model::Json;
use serde_json::{Value, json};

/// The controller's version. An unknown one behaves as the newest release that was read.
#[derive(Clone, Copy)]
pub struct Controller(pub Option<Version>);

impl Controller {
    fn version(self) -> Version {
        self.0.unwrap_or(Version(1, 26, 0))
    }

    pub fn has_old_converter(self) -> bool {
        self.version() < Version(1, 7, 5)
            || (Version(1, 8, 0)..=Version(1, 8, 2)).contains(&self.version())
    }

    pub fn sends_gallery_plan(self) -> bool {
        self.version() >= Version(1, 23, 0)
    }

    pub fn compares_tags(self) -> bool {
        (Version(1, 11, 0)..=Version(1, 16, 0)).contains(&self.version())
    }

    pub fn knows_skip_gate(self) -> bool {
        self.version() >= Version(1, 25, 0)
    }

    /// It deletes by comparing an instance with its scale set, not with the spec.
    pub fn refreshes(self) -> bool {
        (Version(1, 25, 2)..Version(1, 26, 0)).contains(&self.version())
            || self.version() >= Version(1, 26, 1)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Id,
    Marketplace,
    ComputeGallery,
    SharedGallery,
}

impl Form {
    pub fn key(self) -> &'static str {
        match self {
            Form::Id => "id",
            Form::Marketplace => "marketplace",
            Form::ComputeGallery => "computeGallery",
            Form::SharedGallery => "sharedGallery",
        }
    }
}

pub const PLAN_FIELDS: [&str; 3] = ["publisher", "offer", "sku"];
const MARKETPLACE_FIELDS: [&str; 4] = ["publisher", "offer", "sku", "version"];
/// Each field of a gallery image, after the words that precede it in the id.
const PRIVATE: [(&str, &str); 5] = [
    ("/subscriptions/", "subscriptionID"),
    ("/resourceGroups/", "resourceGroup"),
    ("/providers/Microsoft.Compute/galleries/", "gallery"),
    ("/images/", "name"),
    ("/versions/", "version"),
];
const COMMUNITY: [(&str, &str); 3] = [
    ("/CommunityGalleries/", "gallery"),
    ("/Images/", "name"),
    ("/Versions/", "version"),
];
const COMMUNITY_ID: &str = "communityGalleryImageId";

/// An image that the webhook admits.
#[derive(Clone, Copy)]
pub struct Image<'w> {
    pub form: Form,
    pub fields: &'w Value,
}

impl<'w> Image<'w> {
    pub fn of(image: &'w Value) -> Option<Self> {
        let all = [
            Form::Id,
            Form::Marketplace,
            Form::ComputeGallery,
            Form::SharedGallery,
        ];
        let mut forms = all.into_iter().filter(|form| image.has(form.key()));
        let form = forms.next().filter(|_| forms.next().is_none())?;
        let fields = &image[form.key()];
        (fields.has("subscriptionID") == fields.has("resourceGroup"))
            .then_some(Image { form, fields })
    }

    pub fn is_gallery(&self) -> bool {
        matches!(self.form, Form::ComputeGallery | Form::SharedGallery)
    }

    pub fn declared_plan(&self) -> Option<Plan> {
        let holder = match self.form {
            Form::ComputeGallery => Some(&self.fields["plan"]).filter(|plan| !plan.is_null()),
            Form::SharedGallery => {
                Some(self.fields).filter(|fields| PLAN_FIELDS.iter().all(|field| fields.has(field)))
            }
            Form::Marketplace => {
                Some(self.fields).filter(|fields| fields.is_true("thirdPartyImage"))
            }
            Form::Id => None,
        };
        holder.map(plan_in)
    }

    /// The image reference that CAPZ sends.
    pub fn request(&self) -> Reference {
        let id = |parts: &[(&str, &str)]| {
            parts
                .iter()
                .map(|(words, field)| format!("{words}{}", self.fields.spelt(field)))
                .collect::<String>()
        };
        match self.form {
            Form::Id => [("id".into(), self.fields.spelt(""))].into(),
            Form::Marketplace => MARKETPLACE_FIELDS
                .iter()
                .map(|field| ((*field).to_owned(), self.fields.spelt(field)))
                .collect(),
            Form::ComputeGallery if !self.fields.has("subscriptionID") => {
                [(COMMUNITY_ID.into(), id(&COMMUNITY))].into()
            }
            Form::ComputeGallery | Form::SharedGallery => [("id".into(), id(&PRIVATE))].into(),
        }
    }

    /// Whether a VM that Azure built exactly as asked counts as up to date.
    pub fn survives(&self, controller: Controller) -> bool {
        let desired = match self.form {
            Form::Id if !controller.has_old_converter() => {
                read_back(&self.request(), false, controller)
            }
            form => json!({form.key(): self.fields}),
        };
        let read = read_back(&self.request(), self.declared_plan().is_some(), controller);
        // An empty plan is still a plan to Go, and a form is there even if it is empty.
        let shape = |image: &Value| {
            (
                image.as_object().map(|forms| forms.len()),
                image.has("computeGallery.plan"),
            )
        };
        shape(&desired) == shape(&read) && unset::same(&desired, &read)
    }
}

pub fn plan_in(holder: &Value) -> Plan {
    let [publisher, offer, sku] = PLAN_FIELDS.map(|field| holder.spelt(field));
    Plan {
        publisher,
        offer,
        sku,
    }
}

/// The spec that CAPZ makes of Azure's reference. No gallery form gets its plan back.
pub fn read_back(reference: &Reference, has_plan: bool, controller: Controller) -> Value {
    let Some(id) = reference.get("id").or(reference.get(COMMUNITY_ID)) else {
        let fields = MARKETPLACE_FIELDS
            .iter()
            .map(|field| (*field, Value::from(reference.get(*field).cloned())));
        return json!({"marketplace": fields.chain([("thirdPartyImage", has_plan.into())]).collect::<Value>()});
    };
    if controller.has_old_converter() {
        return json!({"id": id, "marketplace": {}});
    }
    let gallery = if reference.contains_key("id") {
        private_gallery(id)
    } else {
        parse_id(id, &COMMUNITY)
    };
    gallery.map_or_else(
        || json!({ "id": id }),
        |gallery| json!({ "computeGallery": gallery }),
    )
}

/// The five fields of a private gallery's image id.
pub fn private_gallery(id: &str) -> Option<Value> {
    parse_id(id, &PRIVATE)
}

fn parse_id(mut id: &str, parts: &[(&str, &str)]) -> Option<Value> {
    let mut fields = json!({});
    for (words, field) in parts {
        let rest = id.strip_prefix(words)?;
        let (value, after) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        fields[field] = value.into();
        id = after;
    }
    id.is_empty().then_some(fields)
}

/// The same five fields, out of a gallery form.
pub fn gallery_fields(gallery: &Value) -> Value {
    PRIVATE
        .iter()
        .filter(|(_, field)| gallery.has(field))
        .map(|(_, field)| (*field, gallery[field].clone()))
        .collect()
}

pub fn same_reference(a: &Reference, b: &Reference) -> bool {
    a.len() == b.len()
        && a.iter().all(|(field, value)| {
            b.get(field)
                .is_some_and(|other| other.eq_ignore_ascii_case(value))
        })
}
