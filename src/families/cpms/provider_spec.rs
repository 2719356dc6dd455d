//! Provider specs, decoded as the operator decodes them, from the table in `provider-spec-fields.json`.

use crate::families::legacy::compare::diff;
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::compare::typed::{Decoded, Schema, Type};
use crate::families::legacy::compare::version::Version;
use crate::families::legacy::model::{Difference, Json, Path};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Default, Deserialize)]
struct Table {
    release: String,
    kinds: BTreeMap<String, String>,
    types: Schema,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    serde_json::from_str(include_str!("provider-spec-fields.json")).unwrap_or_default()
});

/// The newest release whose fields the table knows.
pub fn table_release() -> Option<Version> {
    Version::parse(&TABLE.release)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Aws,
    Azure,
    Gcp,
    Nutanix,
    OpenStack,
    Vsphere,
    Generic,
}

/// The platform, its provider spec's kind, its name in `failureDomains`, and its boot image where that is ignored.
const PLATFORMS: [(Platform, &str, &str, Option<&str>); 6] = [
    (
        Platform::Aws,
        "AWSMachineProviderConfig",
        "AWS",
        Some("ami"),
    ),
    (
        Platform::Azure,
        "AzureMachineProviderSpec",
        "Azure",
        Some("image"),
    ),
    (
        Platform::Gcp,
        "GCPMachineProviderSpec",
        "GCP",
        Some("disks[*].image"),
    ),
    (
        Platform::Nutanix,
        "NutanixMachineProviderConfig",
        "Nutanix",
        None,
    ),
    (
        Platform::OpenStack,
        "OpenstackProviderSpec",
        "OpenStack",
        None,
    ),
    (
        Platform::Vsphere,
        "VSphereMachineProviderSpec",
        "VSphere",
        None,
    ),
];

impl Platform {
    pub fn of(spec: &Value) -> Platform {
        let kind = crate::families::legacy::compare::typed::as_written(&"kind".into(), spec)
            .read(spec)
            .text("");
        PLATFORMS
            .iter()
            .find(|row| row.1 == kind)
            .map_or(Platform::Generic, |row| row.0)
    }

    fn row(self) -> Option<&'static (Platform, &'static str, &'static str, Option<&'static str>)> {
        PLATFORMS.iter().find(|row| row.0 == self)
    }

    pub fn name(self) -> &'static str {
        self.row().map_or("generic", |row| row.2)
    }

    pub fn boot_image(self) -> Option<Pattern> {
        self.row()?.3.map(Pattern::parse)
    }

    fn root(self) -> Type {
        self.row()
            .and_then(|row| TABLE.kinds.get(row.1))
            .map_or_else(Type::default, |name| Type::of_struct(name))
    }

    pub fn decode(self, spec: &Value, masked: &[Path]) -> Result<Decoded, String> {
        if !spec.is_object() && !masked.contains(&Path::default()) {
            return Err("is missing, or is not a map".into());
        }
        let mut decoded = (TABLE.types.decode(&self.root(), spec, masked))
            .map_err(|error| format!("does not decode: {} must be {}", error.path, error.wanted))?;
        if self == Platform::Vsphere {
            forget_static_addresses(&mut decoded.value);
        }
        Ok(decoded)
    }

    pub fn encode(self, decoded: &Value) -> Value {
        self.encode_at(&Path::default(), decoded)
    }

    pub fn encode_at(self, path: &Path, decoded: &Value) -> Value {
        let root = self.root();
        TABLE
            .types
            .type_at(&root, path)
            .map_or_else(|| decoded.clone(), |of| TABLE.types.encode(of, decoded))
    }

    pub fn differences(self, expected: &Value, actual: &Value) -> Vec<Difference> {
        match self {
            Platform::Generic => diff::exact(expected, actual),
            _ => TABLE.types.differences(&self.root(), expected, actual),
        }
    }
}

/// Each vSphere master has its own addresses, so the operator drops them before it compares.
fn forget_static_addresses(spec: &mut Value) {
    for device in Path::from("network.devices")
        .get_mut(spec)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        if device.is_object() {
            device["gateway"] = "".into();
            device["ipAddrs"] = Value::Null;
            if !device.has("addressesFromPools") {
                device["nameservers"] = Value::Null;
            }
        }
    }
}
