use super::{Context, LastSegment, put, written};
use crate::families::legacy::compare::mapping::{Conversion, Reading};
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::compare::unset::is_unset;
use crate::families::legacy::model::Json;
use serde_json::{Value, json};

const MARKETPLACE: [&str; 4] = ["publisher", "offer", "sku", "version"];
const WITH_PLAN: &str = "MarketplaceWithPlan";

/// An image id, split before `/resourceGroups/`.
fn split_id(id: &str) -> (&str, &str) {
    id.split_at(
        id.to_ascii_lowercase()
            .find("/resourcegroups/")
            .unwrap_or(0),
    )
}

fn image(id: Option<&str>, marketplace: &Value, with_plan: bool) -> Reading {
    if let Some(id) = id {
        let own = split_id(id).1;
        return Reading::Known(
            json!({"resourceID": own.strip_suffix("/versions/latest").unwrap_or(own)}),
        );
    }
    let fields = MARKETPLACE
        .iter()
        .map(|field| (*field, marketplace[field].clone()));
    Reading::of(
        &fields
            .chain([("type", with_plan.then_some(WITH_PLAN).into())])
            .collect(),
    )
}

pub struct MapiImage;

impl Conversion<Context> for MapiImage {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let own = place.read(document);
        image(own.word("resourceID"), own, own.text("type") == WITH_PLAN)
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let mut image: Value = MARKETPLACE
            .iter()
            .chain(&["resourceID"])
            .map(|field| (*field, value.text(field)))
            .collect();
        if !value.has("resourceID") {
            put(
                &mut image,
                "type",
                value.word("type").unwrap_or("MarketplaceNoPlan"),
            );
        }
        written(document, place, image)
    }
}

pub struct CapiImage;

impl Conversion<Context> for CapiImage {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let own = place.read(document);
        if own.has("computeGallery") || own.has("sharedGallery") {
            return Reading::Invalid(own.clone());
        }
        image(
            own.word("id"),
            &own["marketplace"],
            own.is_true("marketplace.thirdPartyImage"),
        )
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let image = if let Some(id) = value.word("resourceID") {
            let subscription = Some(split_id(place.read(document).text("id")).0)
                .filter(|prefix| !prefix.is_empty())?;
            json!({"id": format!("{subscription}{id}")})
        } else {
            let fields = MARKETPLACE
                .iter()
                .map(|field| (*field, Value::from(value.text(field))));
            json!({"marketplace": fields.chain([("thirdPartyImage", value.has("type").into())]).collect::<Value>()})
        };
        written(document, place, image)
    }
}

/// Older releases leave Cluster API's subnet to its default.
pub struct MasterSubnet;

impl Conversion<Context> for MasterSubnet {
    fn read(&self, document: &Value, place: &Pattern, context: &Context) -> Reading {
        match place.read(document) {
            own if is_unset(own) => Reading::Known(format!("{}-master-subnet", context.id).into()),
            own => Reading::of(own),
        }
    }
}

pub struct Identity;

impl Conversion<Context> for Identity {
    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        context: &Context,
    ) -> Option<()> {
        if value.is_null() {
            put(document, "userAssignedIdentities", Value::Null);
            put(document, "identity", "None");
            return Some(());
        }
        LastSegment.write(document, place, value, context)?;
        put(document, "identity", "UserAssigned");
        // Cluster API needs a whole id, which a bare name alone cannot give.
        place.read(document).text("").contains('/').then_some(())
    }
}

/// The Machine API keeps its UEFI settings under the name of the security type.
pub struct Uefi(pub &'static str);

impl Uefi {
    fn place(&self, document: &Value) -> Pattern {
        let confidential =
            document.text("securityProfile.settings.securityType") == "ConfidentialVM";
        let under = if confidential {
            "confidentialVM"
        } else {
            "trustedLaunch"
        };
        Pattern::parse(&format!(
            "securityProfile.settings.{under}.uefiSettings.{}",
            self.0
        ))
    }
}

impl Conversion<Context> for Uefi {
    fn read(&self, document: &Value, _: &Pattern, _: &Context) -> Reading {
        Reading::of(self.place(document).read(document))
    }

    fn write(&self, document: &mut Value, _: &Pattern, value: &Value, _: &Context) -> Option<()> {
        written(document, &self.place(document), value.clone())
    }
}
