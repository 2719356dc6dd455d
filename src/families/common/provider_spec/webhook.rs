//! The Machine webhook: what it fills in, and what it refuses. It checks more values than these.

use super::facts::{ANY_REGION, Facts};
use super::platform::Platform::{self, Aws, Azure, Gcp, Nutanix, Vsphere};
use super::spec::{Spec, SpecError};
use crate::compare::pattern::Pattern;
use crate::compare::unset::is_unset;
use crate::model::{Json, Known, Partial, Path, known};
use serde_json::{Value, json};

/// Stands for the image that a release gives a spec with none. It matches no master's.
const RELEASE_IMAGE: &str = "(the release's default image)";

/// What a field that is empty or nil becomes.
struct Filling {
    platforms: &'static [Platform],
    place: &'static str,
    value: fn(&Facts) -> Known<Value>,
}

const fn default(
    platforms: &'static [Platform],
    place: &'static str,
    value: fn(&Facts) -> Known<Value>,
) -> Filling {
    Filling {
        platforms,
        place,
        value,
    }
}

fn named(name: &str) -> Known<Value> {
    Ok(json!({ "name": name }))
}

/// The name of one of the cluster's resources.
fn resource(facts: &Facts, suffix: &str) -> Known<Value> {
    Ok(format!("{}-{suffix}", facts.id.clone()?).into())
}

#[rustfmt::skip]
const DEFAULTS: &[Filling] = &[
    default(&[Aws, Azure], "userDataSecret.name", |_| Ok("worker-user-data".into())),
    default(&[Gcp, Nutanix, Vsphere], "userDataSecret", |_| named("worker-user-data")),
    default(&[Aws], "credentialsSecret", |_| named("aws-cloud-credentials")),
    default(&[Gcp], "credentialsSecret", |_| named("gcp-cloud-credentials")),
    default(&[Nutanix], "credentialsSecret", |_| named("nutanix-credentials")),
    default(&[Vsphere], "credentialsSecret", |_| named("vsphere-cloud-credentials")),
    default(&[Azure], "credentialsSecret.name", |_| Ok("azure-cloud-credentials".into())),
    default(&[Azure], "credentialsSecret.namespace", |_| Ok("openshift-machine-api".into())),
    default(&[Aws], "instanceType", |_| Ok("m5.large".into())),
    default(&[Aws], "placement.region", |facts| {
        Ok(facts.region.clone()?.unwrap_or(ANY_REGION).into())
    }),
    default(&[Azure], "vmSize", |_| Ok("Standard_D4s_V3".into())),
    default(&[Gcp], "machineType", |_| Ok("n1-standard-4".into())),
    default(&[Gcp], "tags", |facts| Ok(json!([resource(facts, "worker")?]))),
    default(&[Gcp], "networkInterfaces", |facts| {
        let (network, subnet) = (resource(facts, "network")?, resource(facts, "worker-subnet")?);
        Ok(json!([{"network": network, "subnetwork": subnet}]))
    }),
    default(&[Gcp], "disks", |_| Ok(json!([{"autoDelete": true, "boot": true, "sizeGb": 128}]))),
    default(&[Gcp], "disks[*].type", |_| Ok("pd-standard".into())),
];

/// The spec as a new Machine would store it: encoded, which turns an empty list into nil, and defaulted.
pub fn created(spec: &Spec, facts: &Facts) -> Result<Spec, SpecError> {
    let platform = spec.platform;
    // What was written is not read again, and is as large as the rest.
    let mut new = Spec {
        platform,
        written: Partial::default(),
        value: spec.value.clone(),
        unknown_keys: Vec::new(),
        unknown: spec.unknown.clone(),
    };
    for row in DEFAULTS {
        if row.platforms.contains(&platform) {
            for path in Pattern::parse(row.place).paths(&new.value) {
                fill(&mut new, path, (row.value)(facts));
            }
        }
    }
    if platform == Gcp && new.value.has("gpus[0]") {
        fill(&mut new, "gpus[0].count".into(), Ok(1.into()));
    }
    if platform == Azure {
        fill_azure_network(&mut new, facts);
    }
    let encoded = Partial {
        value: platform.encode_at(&Path::default(), &new.value),
        unknown: new.unknown,
    };
    Spec::decode(platform, encoded)
}

/// A place that is unknown stays so.
fn fill(spec: &mut Spec, path: Path, value: Known<Value>) {
    if spec.is_empty(&path) == Ok(true) {
        spec.put(path, value);
    }
}

/// The two are filled in together, and only if both are empty.
fn fill_azure_network(spec: &mut Spec, facts: &Facts) {
    let are_empty = known::all([spec.is_empty("vnet"), spec.is_empty("subnet")]);
    if are_empty == Ok(false) {
        return;
    }
    for (field, suffix) in [("vnet", "vnet"), ("subnet", "worker-subnet")] {
        let value = are_empty.clone().and_then(|_| resource(facts, suffix));
        fill(spec, field.into(), value);
    }
}

/// Gives an empty boot image the release's own. On AWS an empty one is refused instead.
pub fn fill_boot_image(spec: &mut Spec) {
    for path in spec.boot_image() {
        if spec.whole(&path).map(is_unset) != Ok(true) {
            continue;
        }
        match spec.platform {
            Azure => spec.put(path.key("resourceID"), Ok(RELEASE_IMAGE.into())),
            Gcp => spec.put(path, Ok(RELEASE_IMAGE.into())),
            _ => {}
        }
    }
}

/// Whether the value holds a default that only stands for the real one, and so must not be written.
pub fn holds_stand_in(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_stand_in),
        Value::Object(map) => map.values().any(holds_stand_in),
        scalar => scalar == ANY_REGION || scalar == RELEASE_IMAGE,
    }
}

/// Why the webhook refuses a Machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Refusal {
    #[error("ami.id is not set")]
    NoAmiId,
    #[error("osDisk.diskSizeGB is not between 1 and 32767")]
    DiskSize,
    #[error("only one of vnet and subnet is set")]
    HalfNetwork,
    #[error("zone does not start with region")]
    ZoneOutsideRegion,
    #[error("{0} is neither uuid nor name")]
    IdentifierType(&'static str),
    #[error("there is no network device, or one has no networkName")]
    NoNetwork,
    #[error("workspace.folder is not under /<datacenter>/vm/")]
    Folder,
    #[error("{0} is not set")]
    Empty(&'static str),
}

/// The first reason for which the webhook refuses a new Machine, once it has its defaults.
pub fn refusal(spec: &Spec) -> Known<Option<Refusal>> {
    first_that_holds(spec, checks(spec.platform))
}

/// An edit gets no defaults, so the webhook refuses it while a field that has one is empty.
pub fn lacks_a_default(spec: &Spec) -> Known<Option<Refusal>> {
    let own: &[&'static str] = match spec.platform {
        Aws => &["instanceType"],
        Azure => &["vmSize"],
        Gcp => &["machineType", "networkInterfaces"],
        Nutanix | Vsphere => &[],
        Platform::OpenStack | Platform::Generic => return Ok(None),
    };
    let fields = ["credentialsSecret", "userDataSecret"].iter().chain(own);
    let checks: Vec<Refusal> = fields.copied().map(Refusal::Empty).collect();
    first_that_holds(spec, &checks)
}

fn first_that_holds(spec: &Spec, checks: &[Refusal]) -> Known<Option<Refusal>> {
    known::find(checks.iter().copied(), |check| holds(*check, spec))
}

fn checks(platform: Platform) -> &'static [Refusal] {
    match platform {
        Aws => &[Refusal::NoAmiId],
        Azure => &[Refusal::DiskSize, Refusal::HalfNetwork],
        Gcp => &[Refusal::Empty("region"), Refusal::ZoneOutsideRegion],
        Nutanix => &[
            Refusal::Empty("subnets"),
            Refusal::IdentifierType("cluster.type"),
            Refusal::IdentifierType("image.type"),
        ],
        Vsphere => &[
            Refusal::Empty("template"),
            Refusal::Empty("workspace.server"),
            Refusal::NoNetwork,
            Refusal::Folder,
        ],
        Platform::OpenStack | Platform::Generic => &[],
    }
}

fn holds(check: Refusal, spec: &Spec) -> Known<bool> {
    Ok(match check {
        Refusal::NoAmiId => spec.at("ami.id")?.is_null(),
        Refusal::DiskSize => {
            let size = spec.at("osDisk.diskSizeGB")?.as_i64().unwrap_or_default();
            !(1..=32767).contains(&size)
        }
        Refusal::HalfNetwork => spec.is_empty("vnet")? != spec.is_empty("subnet")?,
        Refusal::ZoneOutsideRegion => !spec.text("zone")?.starts_with(spec.text("region")?),
        Refusal::IdentifierType(field) => !matches!(spec.text(field)?, "uuid" | "name"),
        Refusal::NoNetwork => {
            let names = Pattern::parse("network.devices[*].networkName").paths(&spec.value);
            spec.is_empty("network.devices")?
                || known::any(names.iter().map(|name| spec.is_empty(name)))?
        }
        Refusal::Folder => {
            let folder = spec.text("workspace.folder")?;
            !folder.is_empty()
                && !folder.starts_with(&format!("/{}/vm/", spec.text("workspace.datacenter")?))
        }
        Refusal::Empty(field) => spec.is_empty(field)?,
    })
}
