//! An image as Azure names it, and the spec that CAPZ reads back from that.

use crate::families::capz::kinds::{form, resource};
use crate::model::{Field, Known, Text, View, known};
use serde_json::{Value, json};

/// Each field of a gallery image, after the words that precede it in the id.
type IdLayout = [(&'static str, Field<Text>)];

const PRIVATE: &IdLayout = &[
    ("/subscriptions/", form::SUBSCRIPTION),
    ("/resourceGroups/", form::GROUP),
    ("/providers/Microsoft.Compute/galleries/", form::GALLERY),
    ("/images/", form::NAME),
    ("/versions/", form::VERSION),
];
const COMMUNITY: &IdLayout = &[
    ("/CommunityGalleries/", form::GALLERY),
    ("/Images/", form::NAME),
    ("/Versions/", form::VERSION),
];

/// The `imageReference` of a request or a reply. A field that is not set is empty.
#[derive(Clone)]
pub struct Reference {
    id: Known<String>,
    community_id: Known<String>,
    shared_id: Known<String>,
    /// Publisher, offer, SKU and version.
    marketplace: [Known<String>; 4],
}

const UNSET: Known<String> = Ok(String::new());
const EMPTY: Reference = Reference {
    id: UNSET,
    community_id: UNSET,
    shared_id: UNSET,
    marketplace: [UNSET; 4],
};

fn text(view: View, field: Field<Text>) -> Known<String> {
    Ok(view.get(field)?.unwrap_or_default().to_owned())
}

impl Reference {
    pub fn of_resource(view: View) -> Reference {
        use resource::{OFFER, PUBLISHER, SKU, VERSION};
        Reference {
            id: text(view, resource::IMAGE_ID),
            community_id: text(view, resource::COMMUNITY_IMAGE_ID),
            shared_id: text(view, resource::SHARED_IMAGE_ID),
            ..Reference::marketplace(view, [PUBLISHER, OFFER, SKU, VERSION])
        }
    }

    pub fn id(view: View, field: Field<Text>) -> Reference {
        Reference {
            id: text(view, field),
            ..EMPTY
        }
    }

    pub fn marketplace(view: View, fields: [Field<Text>; 4]) -> Reference {
        Reference {
            marketplace: fields.map(|field| text(view, field)),
            ..EMPTY
        }
    }

    pub fn private(gallery: View) -> Reference {
        Reference {
            id: spell_id(gallery, PRIVATE),
            ..EMPTY
        }
    }

    pub fn community(gallery: View) -> Reference {
        Reference {
            community_id: spell_id(gallery, COMMUNITY),
            ..EMPTY
        }
    }

    fn fields(&self) -> impl Iterator<Item = &Known<String>> {
        let ids = [&self.id, &self.community_id, &self.shared_id];
        ids.into_iter().chain(&self.marketplace)
    }

    fn compare(&self, other: &Reference, is_equal: fn(&str, &str) -> bool) -> Known<bool> {
        let pairs = self.fields().zip(other.fields());
        known::all(pairs.map(|(own, theirs)| Ok(is_equal(&own.clone()?, &theirs.clone()?))))
    }

    /// As CAPZ compares them.
    pub fn is_exactly(&self, other: &Reference) -> Known<bool> {
        self.compare(other, str::eq)
    }

    /// As Azure compares them, which is in any letter case.
    pub fn is_same_image(&self, other: &Reference) -> Known<bool> {
        self.compare(other, str::eq_ignore_ascii_case)
    }

    pub fn is_empty(&self) -> Known<bool> {
        self.is_exactly(&EMPTY)
    }

    /// The `id` alone, if it has one.
    pub fn raw_id(&self) -> Known<String> {
        self.id.clone()
    }

    /// The image as a spec would name it, with no plan.
    pub fn read_back(&self) -> Known<Value> {
        let ids = [
            (&self.id, PRIVATE),
            (&self.community_id, COMMUNITY),
            (&self.shared_id, PRIVATE),
        ];
        for (id, layout) in ids {
            let id = id.clone()?;
            if let Some(gallery) = parse_id(&id, layout) {
                return Ok(json!({ "computeGallery": gallery }));
            }
            if !id.is_empty() {
                return Ok(json!({ "id": id }));
            }
        }
        let [publisher, offer, sku, version] = self.marketplace.clone();
        Ok(json!({"marketplace": {
            "publisher": publisher?,
            "offer": offer?,
            "sku": sku?,
            "version": version?,
        }}))
    }
}

/// The five fields of a private gallery's image id.
pub fn private_gallery(id: &str) -> Option<Value> {
    parse_id(id, PRIVATE)
}

fn spell_id(gallery: View, layout: &IdLayout) -> Known<String> {
    let parts = layout.iter();
    parts
        .map(|(words, field)| Ok(format!("{words}{}", text(gallery, *field)?)))
        .collect()
}

fn parse_id(mut id: &str, layout: &IdLayout) -> Option<Value> {
    let mut fields = json!({});
    for (words, field) in layout {
        let rest = id.strip_prefix(words)?;
        let (value, after) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        fields[field.pattern()] = value.into();
        id = after;
    }
    id.is_empty().then_some(fields)
}
