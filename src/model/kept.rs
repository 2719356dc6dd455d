//! The fields of each kind that rules read. Everything else stops at the door, so that a field nobody thought of
//! cannot carry a secret into a report or a dump.
//!
//! A pattern keeps everything below it. `*` is any key or index, and a final `!` keeps the container but empties it.

/// Groups of patterns, each under a prefix.
pub type Kept = &'static [(&'static str, &'static [&'static str])];

pub const ZONE_ANNOTATION: &str = "migration.azure.provider.extensions.gardener.cloud/zone";

/// Where an extension's state lies, in a seed object and in a ShootState.
pub const STATE_PLACES: [&str; 2] = ["status.state", "spec.extensions.*.state"];

const META: &[&str] = &[
    "apiVersion",
    "kind",
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.resourceVersion",
    "metadata.generation",
    "metadata.labels",
    "metadata.creationTimestamp",
    "metadata.deletionTimestamp",
];

const ANNOTATIONS: &[&str] = &[
    "kubectl-drift/ignore",
    r#"["cluster.x-k8s.io/paused"]"#,
    r#"["cluster.x-k8s.io/replicas-managed-by"]"#,
    r#"["gardener.cloud/operation"]"#,
    r#"["gardener.cloud/timestamp"]"#,
    r#"["shoot.gardener.cloud/ignore"]"#,
    r#"["shoot.gardener.cloud/emergency-stop-reconciliations"]"#,
    r#"["migration.gardener.cloud/live-migrate"]"#,
    r#"["migration.azure.provider.extensions.gardener.cloud/zone"]"#,
    r#"["alpha.control-plane.shoot.gardener.cloud/high-availability-vpn"]"#,
];

const BASE: (&str, &[&str]) = ("", META);
const NOTES: (&str, &[&str]) = ("metadata.annotations", ANNOTATIONS);
const CONDITIONS: (&str, &[&str]) = ("status.conditions.*", &["type", "status"]);

pub const IDENTITY: Kept = &[BASE];
pub const STATUS: Kept = &[
    BASE,
    (
        "status",
        &[
            "latestModelApplied",
            "provisioningState",
            "ready",
            "conditions",
        ],
    ),
];
pub const NODE: Kept = &[BASE, NOTES, CONDITIONS];
pub const CLUSTER_VERSION: Kept = &[
    BASE,
    (
        "",
        &["spec.channel", "spec.clusterID", "status.desired.version"],
    ),
];
pub const DEPLOYMENT: Kept = &[
    BASE,
    (
        "spec.template.spec.containers.*",
        &["name", "image", "args"],
    ),
];
pub const CAPI_MACHINE: Kept = &[BASE, NOTES, ("", &["spec"])];
pub const CAPI_CLUSTER: Kept = &[BASE, ("spec", &["paused"])];
pub const PROVIDER: Kept = &[BASE, ("", &["providerName", "type", "version"])];
pub const MCM: Kept = &[
    BASE,
    NOTES,
    ("", &["metadata.ownerReferences", "spec.providerID"]),
];

pub const MACHINE_POOL: Kept = &[
    BASE,
    NOTES,
    (
        "spec",
        &[
            "replicas",
            "failureDomains",
            "clusterName",
            "template.spec.infrastructureRef",
        ],
    ),
];

pub const AZURE_POOL: Kept = &[
    BASE,
    NOTES,
    (
        "spec",
        &[
            "strategy",
            "orchestrationMode",
            "providerID",
            "additionalTags",
        ],
    ),
    ("spec.template", &["image", "vmSize", "osDisk.osType"]),
    (
        "status",
        &[
            "image",
            "replicas",
            "conditions",
            "failureReason",
            "failureMessage",
        ],
    ),
    ("status.longRunningOperationStates.*", &["serviceName"]),
];

const SHOOT_FIELDS: &[&str] = &[
    "spec.seedName",
    "spec.cloudProfile",
    "spec.cloudProfileName",
    "spec.controlPlane",
    "spec.hibernation.enabled",
    "spec.tolerations",
    "spec.accessRestrictions.*.name",
    "spec.dns.domain",
    "spec.dns.providers.*.type",
    "spec.dns.providers.*.primary",
    "spec.extensions.*.type",
    "spec.extensions.*.disabled",
    "spec.networking.type",
    "spec.networking.ipFamilies",
    "spec.networking.nodes",
    "spec.networking.pods",
    "spec.networking.services",
    "spec.provider.type",
    "spec.provider.infrastructureConfig.networks",
    "spec.provider.infrastructureConfig.zoned",
    "spec.provider.workers.*.name",
    "spec.provider.workers.*.minimum",
    "spec.provider.workers.*.zones",
    "spec.provider.workers.*.machine.image.name",
    "spec.provider.workers.*.cri.containerRuntimes.*.type",
    "spec.provider.workers.*.providerConfig.serverGroup",
    "status.seedName",
    "status.technicalID",
    "status.hibernated",
    "status.observedGeneration",
    "status.lastOperation.type",
    "status.lastOperation.state",
    "status.networking",
    "status.advertisedAddresses",
];

const SEED_FIELDS: &[&str] = &[
    "spec.backup.provider",
    "spec.taints",
    "spec.accessRestrictions",
    "spec.provider.type",
    "spec.provider.zones",
    "spec.networks",
    "spec.settings.zoneSelection",
    "spec.dns.internal.domain",
    "spec.dns.internal.type",
    "spec.dns.internalDomains.*.domain",
    "spec.dns.defaults.*.domain",
    "status.conditions.*.type",
    "status.conditions.*.status",
    "status.observedGeneration",
    "status.gardener.version",
    "status.allocatable",
];

const PROFILE_FIELDS: &[&str] = &["spec.seedSelector", "status.cloudProfileSpec.seedSelector"];

pub const SHOOT: Kept = &[BASE, NOTES, ("", SHOOT_FIELDS)];
pub const SEED: Kept = &[BASE, NOTES, ("", SEED_FIELDS)];
pub const CLOUD_PROFILE: Kept = &[BASE, ("", PROFILE_FIELDS)];

pub const GARDENER_CLUSTER: Kept = &[
    BASE,
    NOTES,
    ("spec.shoot", META),
    ("spec.shoot.metadata.annotations", ANNOTATIONS),
    ("spec.shoot", SHOOT_FIELDS),
    ("spec.seed", META),
    ("spec.seed.metadata.annotations", ANNOTATIONS),
    ("spec.seed", SEED_FIELDS),
    ("spec.cloudProfile", META),
    ("spec.cloudProfile", PROFILE_FIELDS),
];

const STATE_FIELDS: &[&str] = &[
    "apiVersion",
    "kind",
    "managedItems.*.kind",
    "managedItems.*.id",
    r#"data["migration.azure.provider.extensions.gardener.cloud/zone"]"#,
    "savedProviderStatus.networks.layout",
    "savedProviderStatus.networks.subnets",
    "terraformState.data",
    "terraformState.encoding",
    "machineDeployments.*.machines.*.metadata.name",
];

const EXTENSION_FIELDS: &[&str] = &[
    "spec.type",
    "spec.purpose",
    "status.lastOperation.type",
    "status.lastOperation.state",
    "status.resources",
    "status.providerStatus.vmoDependencies.*.name",
];

pub const EXTENSION: Kept = &[
    BASE,
    NOTES,
    ("", EXTENSION_FIELDS),
    ("status", &["state.!"]),
];

pub const INFRASTRUCTURE: Kept = &[
    BASE,
    NOTES,
    ("", EXTENSION_FIELDS),
    (
        "",
        &[
            "spec.providerConfig.networks",
            "spec.providerConfig.zoned",
            "status.providerStatus.networks",
        ],
    ),
    (STATE_PLACES[0], STATE_FIELDS),
];

pub const SHOOT_STATE: Kept = &[
    BASE,
    NOTES,
    ("spec.gardener.*", &["name", "type", "labels", "data.state"]),
    (
        "spec.extensions.*",
        &["kind", "name", "purpose", "resources"],
    ),
    (STATE_PLACES[1], STATE_FIELDS),
    (
        "spec.resources.*",
        &["apiVersion", "kind", "name", "data.!"],
    ),
];

pub const REGISTRATION: Kept = &[
    BASE,
    (
        "spec",
        &[
            "resources",
            "deployment.seedSelector",
            "deployment.deploymentRefs",
        ],
    ),
];
pub const INSTALLATION: Kept = &[
    BASE,
    CONDITIONS,
    (
        "spec",
        &["seedRef.name", "registrationRef.name", "deploymentRef.name"],
    ),
];

const CHART: &[&str] = &["values.image.tag", "ociRepository.ref", "ociRepository.tag"];
pub const CONTROLLER_DEPLOYMENT: Kept = &[BASE, ("helm", CHART), ("providerConfig", CHART)];
