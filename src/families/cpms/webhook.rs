//! The Machine webhook, through which the operator passes each Machine that it would create.

use super::provider_spec::Platform::{self, Aws, Azure, Gcp, Nutanix, Vsphere};
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::model::{Json, Path};
use serde_json::Value;

/// A field that is empty or nil, and the JSON it becomes. `<ID>` is the infrastructure id.
const DEFAULTS: &[(&[Platform], &str, &str)] = &[
    (
        &[Aws, Azure],
        "userDataSecret.name",
        r#""worker-user-data""#,
    ),
    (
        &[Gcp, Nutanix, Vsphere],
        "userDataSecret",
        r#"{"name": "worker-user-data"}"#,
    ),
    (
        &[Aws],
        "credentialsSecret",
        r#"{"name": "aws-cloud-credentials"}"#,
    ),
    (
        &[Gcp],
        "credentialsSecret",
        r#"{"name": "gcp-cloud-credentials"}"#,
    ),
    (
        &[Nutanix],
        "credentialsSecret",
        r#"{"name": "nutanix-credentials"}"#,
    ),
    (
        &[Vsphere],
        "credentialsSecret",
        r#"{"name": "vsphere-cloud-credentials"}"#,
    ),
    (
        &[Azure],
        "credentialsSecret.name",
        r#""azure-cloud-credentials""#,
    ),
    (
        &[Azure],
        "credentialsSecret.namespace",
        r#""openshift-machine-api""#,
    ),
    (&[Aws], "instanceType", r#""m5.large""#),
    (&[Azure], "vmSize", r#""Standard_D4s_V3""#),
    (&[Gcp], "machineType", r#""n1-standard-4""#),
    (&[Gcp], "tags", r#"["<ID>-worker"]"#),
    (
        &[Gcp],
        "networkInterfaces",
        r#"[{"network": "<ID>-network", "subnetwork": "<ID>-worker-subnet"}]"#,
    ),
    (
        &[Gcp],
        "disks",
        r#"[{"autoDelete": true, "boot": true, "sizeGb": 128}]"#,
    ),
    (&[Gcp], "disks[*].type", r#""pd-standard""#),
];

/// Applied together, and only if both are empty.
const AZURE_NETWORK: [(&str, &str); 2] = [
    ("vnet", r#""<ID>-vnet""#),
    ("subnet", r#""<ID>-worker-subnet""#),
];

/// Where an empty boot image is given the release's own, which is taken to match no master's.
const DEFAULT_IMAGES: [(Platform, &str, &str); 2] = [
    (Azure, "image", "image.resourceID"),
    (Gcp, "disks[*].image", "disks[*].image"),
];

/// Fills in an encoded spec. Returns the places that cannot be known because the infrastructure id is not.
pub fn apply_defaults(
    platform: Platform,
    spec: &mut Value,
    id: Option<&str>,
    region: &str,
) -> Vec<Path> {
    let mut wanted: Vec<(&str, &str)> = DEFAULTS
        .iter()
        .filter(|row| row.0.contains(&platform))
        .map(|row| (row.1, row.2))
        .collect();
    if platform == Azure && AZURE_NETWORK.iter().all(|(field, _)| !spec.has(field)) {
        wanted.extend(AZURE_NETWORK);
    }
    if platform == Gcp && spec.has("gpus[0]") {
        wanted.push(("gpus[0].count", "1"));
    }
    let mut unknowable = Vec::new();
    for (place, json) in wanted {
        let quoted = Value::from(id.unwrap_or_default()).to_string();
        let value: Value =
            serde_json::from_str(&json.replace("<ID>", &quoted[1..quoted.len() - 1]))
                .unwrap_or_default();
        for path in Pattern::parse(place).paths(spec) {
            if path.read(spec).is_null() {
                path.set(spec, value.clone());
                unknowable.extend((id.is_none() && json.contains("<ID>")).then_some(path));
            }
        }
    }
    if platform == Aws && !spec.has("placement.region") {
        Path::from("placement.region").set(spec, region);
    }
    unknowable
}

pub fn default_boot_image(platform: Platform, spec: &mut Value) {
    for (_, empty, filled) in DEFAULT_IMAGES.iter().filter(|row| row.0 == platform) {
        for (empty, filled) in Pattern::parse(empty)
            .paths(spec)
            .iter()
            .zip(Pattern::parse(filled).paths(spec))
        {
            if empty.read(spec).is_null() {
                filled.set(spec, "(the release's default image)");
            }
        }
    }
}

pub const NO_AMI_ID: &str = "ami.id is not set";

/// The fields that a check reads, what it says, and when.
type Refusal = (
    Platform,
    &'static [&'static str],
    &'static str,
    fn(&Value) -> bool,
);

const REFUSALS: &[Refusal] = &[
    (Aws, &["ami.id"], NO_AMI_ID, |spec| !spec.has("ami.id")),
    (
        Azure,
        &["osDisk.diskSizeGB"],
        "osDisk.diskSizeGB is not between 1 and 32767",
        |spec| {
            !spec
                .at("osDisk.diskSizeGB")
                .as_i64()
                .is_some_and(|size| (1..=32767).contains(&size))
        },
    ),
    (Azure, &[], "only one of vnet and subnet is set", |spec| {
        spec.has("vnet") != spec.has("subnet")
    }),
    (Gcp, &[], "region is empty", |spec| !spec.has("region")),
    (
        Gcp,
        &["zone", "region"],
        "zone does not start with region",
        |spec| !spec.text("zone").starts_with(spec.text("region")),
    ),
    (Nutanix, &[], "there are no subnets", |spec| {
        spec.items("subnets").is_empty()
    }),
    (
        Nutanix,
        &["cluster.type"],
        "cluster.type is neither uuid nor name",
        |spec| !matches!(spec.text("cluster.type"), "uuid" | "name"),
    ),
    (
        Nutanix,
        &["image.type"],
        "image.type is neither uuid nor name",
        |spec| !matches!(spec.text("image.type"), "uuid" | "name"),
    ),
    (Vsphere, &[], "template is empty", |spec| {
        !spec.has("template")
    }),
    (Vsphere, &[], "workspace.server is empty", |spec| {
        !spec.has("workspace.server")
    }),
    (
        Vsphere,
        &["network"],
        "there is no network device, or one has no networkName",
        |spec| {
            let devices = spec.items("network.devices");
            devices.is_empty() || devices.iter().any(|device| !device.has("networkName"))
        },
    ),
    (
        Vsphere,
        &["workspace.folder", "workspace.datacenter"],
        "workspace.folder is not under /<datacenter>/vm/",
        |spec| {
            let root = format!("/{}/vm/", spec.text("workspace.datacenter"));
            spec.word("workspace.folder")
                .is_some_and(|folder| !folder.starts_with(&root))
        },
    ),
];

/// Why the webhook would refuse a Machine with this encoded spec. It has more checks than these.
pub fn refusals(platform: Platform, spec: &Value, masked: &[Path]) -> Vec<&'static str> {
    let is_masked = |field: &&str| masked.iter().any(|path| path.overlaps(&Path::from(*field)));
    let applies = |row: &&Refusal| row.0 == platform && !row.1.iter().any(is_masked) && row.3(spec);
    REFUSALS.iter().filter(applies).map(|row| row.2).collect()
}
