//! The kinds that Gardener's rules read.

use super::garden_fields::shoot;
use crate::model::{Kind, KindInfo, Reach, Refusal, Side};

const ADMINISTRATORS: Refusal = Refusal::NoteIfForbidden("a garden administrator");
const VIEWERS: Refusal =
    Refusal::NoteIfForbidden("a garden administrator or gardener.cloud:system:viewers");

/// With `confineSpecUpdateRollout`, a spec changes while its generation stays.
const GARDEN: KindInfo = KindInfo {
    group: "core.gardener.cloud",
    versions: &["v1alpha1", "v1beta1"],
    side: Side::Garden,
    counts_generations: false,
    ..KindInfo::EVIDENCE
};
const ON_SEED: KindInfo = KindInfo {
    group: "extensions.gardener.cloud",
    versions: &["v1alpha1"],
    ..KindInfo::EVIDENCE
};
const MCM: KindInfo = KindInfo {
    group: "machine.sapcloud.io",
    ..ON_SEED
};
/// For kinds of which one object can take a megabyte.
const SHORT_PAGE: usize = 100;

pub const SHOOT: Kind = Kind(&KindInfo {
    name: "Shoot",
    plural: "shoots",
    subject: true,
    home_form: Some("garden-PROJECT"),
    bound_field: Some(shoot::BOUND_SEED.pattern()),
    ..GARDEN
});
pub const SHOOT_STATE: Kind = Kind(&KindInfo {
    name: "ShootState",
    plural: "shootstates",
    subject: true,
    refusal: ADMINISTRATORS,
    page: SHORT_PAGE,
    ..GARDEN
});
pub const SEED: Kind = Kind(&KindInfo {
    name: "Seed",
    plural: "seeds",
    reach: Reach::Cluster,
    ..GARDEN
});
pub const CLOUD_PROFILE: Kind = Kind(&KindInfo {
    name: "CloudProfile",
    plural: "cloudprofiles",
    reach: Reach::Cluster,
    ..GARDEN
});
pub const NAMESPACED_CLOUD_PROFILE: Kind = Kind(&KindInfo {
    name: "NamespacedCloudProfile",
    plural: "namespacedcloudprofiles",
    refusal: Refusal::ProblemIfMissed,
    ..GARDEN
});
pub const CONTROLLER_REGISTRATION: Kind = Kind(&KindInfo {
    name: "ControllerRegistration",
    plural: "controllerregistrations",
    reach: Reach::Cluster,
    refusal: VIEWERS,
    ..GARDEN
});
pub const CONTROLLER_INSTALLATION: Kind = Kind(&KindInfo {
    name: "ControllerInstallation",
    plural: "controllerinstallations",
    reach: Reach::Cluster,
    refusal: VIEWERS,
    ..GARDEN
});
pub const CONTROLLER_DEPLOYMENT: Kind = Kind(&KindInfo {
    name: "ControllerDeployment",
    plural: "controllerdeployments",
    versions: &["v1alpha1", "v1beta1", "v1"],
    reach: Reach::Cluster,
    refusal: ADMINISTRATORS,
    page: SHORT_PAGE,
    ..GARDEN
});
pub const CLUSTER: Kind = Kind(&KindInfo {
    name: "Cluster",
    plural: "clusters",
    reach: Reach::Cluster,
    subject: true,
    page: SHORT_PAGE,
    ..ON_SEED
});
pub const INFRASTRUCTURE: Kind = Kind(&KindInfo {
    name: "Infrastructure",
    plural: "infrastructures",
    short: &["infra"],
    subject: true,
    ..ON_SEED
});
pub const WORKER: Kind = Kind(&KindInfo {
    name: "Worker",
    plural: "workers",
    ..ON_SEED
});
pub const CONTROL_PLANE: Kind = Kind(&KindInfo {
    name: "ControlPlane",
    plural: "controlplanes",
    short: &["cp"],
    ..ON_SEED
});
pub const NETWORK: Kind = Kind(&KindInfo {
    name: "Network",
    plural: "networks",
    ..ON_SEED
});
pub const DNS_RECORD: Kind = Kind(&KindInfo {
    name: "DNSRecord",
    plural: "dnsrecords",
    short: &["dns"],
    ..ON_SEED
});
pub const EXTENSION: Kind = Kind(&KindInfo {
    name: "Extension",
    plural: "extensions",
    short: &["ext"],
    ..ON_SEED
});
pub const CONTAINER_RUNTIME: Kind = Kind(&KindInfo {
    name: "ContainerRuntime",
    plural: "containerruntimes",
    short: &["cr"],
    ..ON_SEED
});
pub const OPERATING_SYSTEM_CONFIG: Kind = Kind(&KindInfo {
    name: "OperatingSystemConfig",
    plural: "operatingsystemconfigs",
    short: &["osc"],
    ..ON_SEED
});
pub const MACHINE: Kind = Kind(&KindInfo {
    name: "Machine",
    plural: "machines",
    short: &["mc"],
    subject: true,
    ..MCM
});
pub const MACHINE_SET: Kind = Kind(&KindInfo {
    name: "MachineSet",
    plural: "machinesets",
    short: &["mcs"],
    subject: true,
    ..MCM
});
pub const MACHINE_DEPLOYMENT: Kind = Kind(&KindInfo {
    name: "MachineDeployment",
    plural: "machinedeployments",
    short: &["mcd"],
    ..MCM
});

pub const ETCD: Kind = Kind(&KindInfo {
    group: "druid.gardener.cloud",
    name: "Etcd",
    plural: "etcds",
    refusal: Refusal::NoteIfForbidden("a seed administrator"),
    ..ON_SEED
});

/// The Shoot, or its copy on a seed.
pub const SHOOTS: &[Kind] = &[SHOOT, CLUSTER];
