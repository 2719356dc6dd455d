//! The platforms, and the Go types of their provider specs, from the table in `fields.json`.

use crate::compare::diff;
use crate::compare::typed::{DecodeError, Decoded, Schema, Type};
use crate::compare::version::Version;
use crate::model::{Difference, Path};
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

static TABLE: LazyLock<Table> =
    LazyLock::new(|| serde_json::from_str(include_str!("fields.json")).unwrap_or_default());

/// The newest release whose fields the table knows.
pub fn table_release() -> Option<Version> {
    Version::parse(&TABLE.release)
}

/// What a provider spec's `kind` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Aws,
    Azure,
    Gcp,
    Nutanix,
    OpenStack,
    Vsphere,
    /// Any other kind. Its specs are plain JSON, with no types and no defaults.
    Generic,
}

struct Row {
    platform: Platform,
    kind: &'static str,
    /// As `failureDomains.platform` spells it.
    name: &'static str,
    /// The boot image, where a release may ignore it.
    boot_image: Option<&'static str>,
    /// The field that names the instance's size, where one does.
    size: Option<&'static str>,
}

const ROWS: &[Row] = &[
    Row {
        platform: Platform::Aws,
        kind: "AWSMachineProviderConfig",
        name: "AWS",
        boot_image: Some("ami"),
        size: Some("instanceType"),
    },
    Row {
        platform: Platform::Azure,
        kind: "AzureMachineProviderSpec",
        name: "Azure",
        boot_image: Some("image"),
        size: Some("vmSize"),
    },
    Row {
        platform: Platform::Gcp,
        kind: "GCPMachineProviderSpec",
        name: "GCP",
        boot_image: Some("disks[*].image"),
        size: Some("machineType"),
    },
    Row {
        platform: Platform::Nutanix,
        kind: "NutanixMachineProviderConfig",
        name: "Nutanix",
        boot_image: None,
        size: None,
    },
    Row {
        platform: Platform::OpenStack,
        kind: "OpenstackProviderSpec",
        name: "OpenStack",
        boot_image: None,
        size: Some("flavor"),
    },
    Row {
        platform: Platform::Vsphere,
        kind: "VSphereMachineProviderSpec",
        name: "VSphere",
        boot_image: None,
        size: None,
    },
];

impl Platform {
    pub fn of_kind(kind: &str) -> Platform {
        let row = ROWS.iter().find(|row| row.kind == kind);
        row.map_or(Platform::Generic, |row| row.platform)
    }

    fn row(self) -> Option<&'static Row> {
        ROWS.iter().find(|row| row.platform == self)
    }

    /// As `failureDomains.platform` spells it.
    pub fn name(self) -> &'static str {
        self.row().map_or("generic", |row| row.name)
    }

    pub(super) fn boot_image(self) -> Option<&'static str> {
        self.row()?.boot_image
    }

    pub(super) fn size_field(self) -> Option<&'static str> {
        self.row()?.size
    }

    fn root(self) -> Type {
        let name = self.row().and_then(|row| TABLE.kinds.get(row.kind));
        name.map_or_else(Type::default, |name| Type::of_struct(name))
    }

    pub(super) fn decode(self, spec: &Value, masked: &[Path]) -> Result<Decoded, DecodeError> {
        TABLE.types.decode(&self.root(), spec, masked)
    }

    /// The shortest JSON for the decoded value of a place.
    pub fn encode_at(self, path: &Path, decoded: &Value) -> Value {
        match TABLE.types.type_at(&self.root(), path) {
            Some(of) => TABLE.types.encode(of, decoded),
            None => decoded.clone(),
        }
    }

    /// Between two decoded values.
    pub fn differences(self, expected: &Value, actual: &Value) -> Vec<Difference> {
        if self == Platform::Generic {
            return diff::exact(expected, actual);
        }
        TABLE.types.differences(&self.root(), expected, actual)
    }

    /// Whether the place is a list or a map, and not a struct, which means something even if empty.
    pub fn is_collection(self, path: &Path) -> bool {
        let root = self.root();
        let of = TABLE.types.type_at(&root, path);
        of.is_some_and(Type::is_collection)
    }

    pub(super) fn is_container(self, path: &Path) -> bool {
        let root = self.root();
        let of = TABLE.types.type_at(&root, path);
        of.is_some_and(Type::is_container)
    }

    pub(super) fn is_text(self, path: &Path) -> bool {
        let root = self.root();
        TABLE.types.type_at(&root, path).is_some_and(Type::is_text)
    }
}
