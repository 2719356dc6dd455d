use super::{Context, put, written};
use crate::families::legacy::compare::mapping::{Conversion, Reading};
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::compare::unset::is_unset;
use crate::families::legacy::model::Json;
use serde_json::{Value, json};

/// The Machine API's key in four parts, as the one name that Cluster API has.
pub struct KeyName;

impl Conversion<Context> for KeyName {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let key = place.read(document);
        let project = key.word("projectID").unwrap_or(document.text("projectID"));
        let [location, ring, name] = ["location", "keyRing", "name"].map(|field| key.text(field));
        Reading::Known(
            (!is_unset(key))
                .then(|| {
                    format!(
                        "projects/{project}/locations/{location}/keyRings/{ring}/cryptoKeys/{name}"
                    )
                })
                .into(),
        )
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let key = match value.text("").split('/').collect::<Vec<_>>()[..] {
            [""] => Value::Null,
            [
                "projects",
                project,
                "locations",
                location,
                "keyRings",
                ring,
                "cryptoKeys",
                name,
            ] => {
                json!({"projectID": project, "location": location, "keyRing": ring, "name": name})
            }
            _ => return None,
        };
        written(document, place, key)
    }
}

pub struct ManagedKey;

impl Conversion<Context> for ManagedKey {
    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        put(
            document,
            "rootDiskEncryptionKey.keyType",
            (!value.is_null()).then_some("Managed"),
        );
        written(document, place, value.clone())
    }
}

/// Older releases leave it out, and then it is not compared.
pub struct IpForwarding;

impl Conversion<Context> for IpForwarding {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        match place.read(document) {
            value if is_unset(value) => Reading::Unknown,
            value if value == "Enabled" || value == "Disabled" => {
                Reading::of(&(value == "Enabled").into())
            }
            value => Reading::Invalid(value.clone()),
        }
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        written(
            document,
            place,
            if value.is_null() {
                "Disabled"
            } else {
                "Enabled"
            }
            .into(),
        )
    }
}
