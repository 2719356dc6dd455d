use super::{Context, LastSegment, put, unless_empty, written};
use crate::families::legacy::compare::mapping::{Conversion, Reading};
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::compare::unset::pruned;
use crate::families::legacy::model::Json;
use serde_json::{Value, json};

/// vSphere: a device's network. A new device gets its address as the first does; with none it would wait for ever.
pub struct Network;

impl Conversion<Context> for Network {
    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        context: &Context,
    ) -> Option<()> {
        let (device, _) = place.path(document).split_last()?;
        if device.read(document).is_null() && document.is_true("network.devices[0].dhcp4") {
            device.key("dhcp4").set(document, true);
        }
        LastSegment.write(document, place, value, context)
    }
}

/// OpenStack: the image, or the root volume's source for a master that boots from a volume.
pub struct BootImage;

const VOLUME_SOURCE: &str = "rootVolume.sourceUUID";

impl Conversion<Context> for BootImage {
    fn read(&self, document: &Value, _: &Pattern, _: &Context) -> Reading {
        Reading::Known(
            document
                .word("image")
                .or(document.word(VOLUME_SOURCE))
                .into(),
        )
    }

    fn write(&self, document: &mut Value, _: &Pattern, value: &Value, _: &Context) -> Option<()> {
        let from_volume =
            document.word("image").is_none() && document.word(VOLUME_SOURCE).is_some();
        put(
            document,
            if from_volume { VOLUME_SOURCE } else { "image" },
            value.clone(),
        );
        Some(())
    }
}

/// OpenStack: `{filter: {name}}` for `{name}`, and `{id}` for `{uuid}`.
pub struct SecurityGroups;

impl Conversion<Context> for SecurityGroups {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let groups = place.read(document).items("").iter();
        Reading::of(
            &groups
                .map(|group| json!({"name": group.at("filter.name"), "uuid": group["id"]}))
                .collect(),
        )
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let groups = value
            .items("")
            .iter()
            .map(|group| pruned(&json!({"filter": {"name": group["name"]}, "id": group["uuid"]})));
        written(document, place, unless_empty(groups.collect()))
    }
}

/// IBM Cloud: `[{name}]` for a list of names.
pub struct Names;

impl Conversion<Context> for Names {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let entries = place.read(document);
        match entries.words("", "name") {
            names if names.len() == entries.items("").len() => Reading::of(&names.into()),
            _ => Reading::Invalid(entries.clone()),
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
            unless_empty(
                value
                    .items("")
                    .iter()
                    .map(|name| json!({ "name": name }))
                    .collect(),
            ),
        )
    }
}

/// Nutanix: Cluster API has no word for `SecureBoot` but `uefi`.
pub fn same_boot_type(a: &Value, b: &Value) -> bool {
    a == b
        || [a, b]
            .iter()
            .all(|boot| matches!(boot.text(""), "UEFI" | "SecureBoot"))
}
