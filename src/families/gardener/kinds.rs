//! The kinds and fields that Gardener's rules read.

use super::redact;
use crate::families::common::kubernetes::{DEPLOYMENT, SECRET, deployment};
use crate::model::{BuiltInList, Intake, Kind, KindInfo, Reach, Refusal, Side, conditions, meta};

pub const ZONE_ANNOTATION: &str = "migration.azure.provider.extensions.gardener.cloud/zone";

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
    ..GARDEN
});
pub const SHOOT_STATE: Kind = Kind(&KindInfo {
    name: "ShootState",
    plural: "shootstates",
    subject: true,
    refusal: Refusal::ProblemIfMissed,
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
    ..GARDEN
});
pub const CONTROLLER_INSTALLATION: Kind = Kind(&KindInfo {
    name: "ControllerInstallation",
    plural: "controllerinstallations",
    reach: Reach::Cluster,
    ..GARDEN
});
pub const CONTROLLER_DEPLOYMENT: Kind = Kind(&KindInfo {
    name: "ControllerDeployment",
    plural: "controllerdeployments",
    versions: &["v1alpha1", "v1beta1", "v1"],
    reach: Reach::Cluster,
    refusal: Refusal::ProblemIfMissed,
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

crate::fields! {
    pub mod notes {
        GARDENER_CLOUD_OPERATION: Whole = r#"metadata.annotations["gardener.cloud/operation"]"#;
        GARDENER_CLOUD_TIMESTAMP: Whole = r#"metadata.annotations["gardener.cloud/timestamp"]"#;
        SHOOT_GARDENER_CLOUD_IGNORE: Whole = r#"metadata.annotations["shoot.gardener.cloud/ignore"]"#;
        SHOOT_GARDENER_CLOUD_EMERGENCY_STOP_RECONCILIATIONS: Whole = r#"metadata.annotations["shoot.gardener.cloud/emergency-stop-reconciliations"]"#;
        MIGRATION_GARDENER_CLOUD_LIVE_MIGRATE: Whole = r#"metadata.annotations["migration.gardener.cloud/live-migrate"]"#;
        MIGRATION_AZURE_PROVIDER_EXTENSIONS_GARDENER_CLOUD_ZONE: Whole = r#"metadata.annotations["migration.azure.provider.extensions.gardener.cloud/zone"]"#;
        ALPHA_CONTROL_PLANE_SHOOT_GARDENER_CLOUD_HIGH_AVAILABILITY_VPN: Whole = r#"metadata.annotations["alpha.control-plane.shoot.gardener.cloud/high-availability-vpn"]"#;
    }

    pub mod shoot {
        SEED_NAME: Whole = "spec.seedName";
        CLOUD_PROFILE: Whole = "spec.cloudProfile";
        CLOUD_PROFILE_NAME: Whole = "spec.cloudProfileName";
        CONTROL_PLANE: Whole = "spec.controlPlane";
        HIBERNATION_ENABLED: Whole = "spec.hibernation.enabled";
        TOLERATIONS: Whole = "spec.tolerations";
        ACCESS_RESTRICTIONS_NAME: Whole = "spec.accessRestrictions[*].name";
        DNS_DOMAIN: Whole = "spec.dns.domain";
        DNS_PROVIDERS_TYPE: Whole = "spec.dns.providers[*].type";
        DNS_PROVIDERS_PRIMARY: Whole = "spec.dns.providers[*].primary";
        EXTENSIONS_TYPE: Whole = "spec.extensions[*].type";
        EXTENSIONS_DISABLED: Whole = "spec.extensions[*].disabled";
        NETWORKING_TYPE: Whole = "spec.networking.type";
        NETWORKING_IP_FAMILIES: Whole = "spec.networking.ipFamilies";
        NETWORKING_NODES: Whole = "spec.networking.nodes";
        NETWORKING_PODS: Whole = "spec.networking.pods";
        NETWORKING_SERVICES: Whole = "spec.networking.services";
        PROVIDER_TYPE: Whole = "spec.provider.type";
        PROVIDER_INFRASTRUCTURE_CONFIG_NETWORKS: Whole = "spec.provider.infrastructureConfig.networks";
        PROVIDER_INFRASTRUCTURE_CONFIG_ZONED: Whole = "spec.provider.infrastructureConfig.zoned";
        PROVIDER_WORKERS_NAME: Whole = "spec.provider.workers[*].name";
        PROVIDER_WORKERS_MINIMUM: Whole = "spec.provider.workers[*].minimum";
        PROVIDER_WORKERS_ZONES: Whole = "spec.provider.workers[*].zones";
        PROVIDER_WORKERS_MACHINE_IMAGE_NAME: Whole = "spec.provider.workers[*].machine.image.name";
        PROVIDER_WORKERS_CRI_CONTAINER_RUNTIMES_TYPE: Whole = "spec.provider.workers[*].cri.containerRuntimes[*].type";
        PROVIDER_WORKERS_PROVIDER_CONFIG_SERVER_GROUP: Whole = "spec.provider.workers[*].providerConfig.serverGroup";
        STATUS_SEED_NAME: Whole = "status.seedName";
        STATUS_TECHNICAL_ID: Whole = "status.technicalID";
        STATUS_HIBERNATED: Whole = "status.hibernated";
        STATUS_OBSERVED_GENERATION: Whole = "status.observedGeneration";
        STATUS_LAST_OPERATION_TYPE: Whole = "status.lastOperation.type";
        STATUS_LAST_OPERATION_STATE: Whole = "status.lastOperation.state";
        STATUS_NETWORKING: Whole = "status.networking";
        STATUS_ADVERTISED_ADDRESSES: Whole = "status.advertisedAddresses";
    }

    pub mod seed {
        BACKUP_PROVIDER: Whole = "spec.backup.provider";
        TAINTS: Whole = "spec.taints";
        ACCESS_RESTRICTIONS: Whole = "spec.accessRestrictions";
        PROVIDER_TYPE: Whole = "spec.provider.type";
        PROVIDER_ZONES: Whole = "spec.provider.zones";
        NETWORKS: Whole = "spec.networks";
        SETTINGS_ZONE_SELECTION: Whole = "spec.settings.zoneSelection";
        DNS_INTERNAL_DOMAIN: Whole = "spec.dns.internal.domain";
        DNS_INTERNAL_TYPE: Whole = "spec.dns.internal.type";
        DNS_INTERNAL_DOMAINS_DOMAIN: Whole = "spec.dns.internalDomains[*].domain";
        DNS_DEFAULTS_DOMAIN: Whole = "spec.dns.defaults[*].domain";
        STATUS_CONDITIONS_TYPE: Whole = "status.conditions[*].type";
        STATUS_CONDITIONS_STATUS: Whole = "status.conditions[*].status";
        STATUS_OBSERVED_GENERATION: Whole = "status.observedGeneration";
        STATUS_GARDENER_VERSION: Whole = "status.gardener.version";
        STATUS_ALLOCATABLE: Whole = "status.allocatable";
    }

    pub mod profile {
        SEED_SELECTOR: Whole = "spec.seedSelector";
        STATUS_CLOUD_PROFILE_SPEC_SEED_SELECTOR: Whole = "status.cloudProfileSpec.seedSelector";
    }

    pub mod state {
        API_VERSION: Whole = "apiVersion";
        KIND: Whole = "kind";
        MANAGED_ITEMS_KIND: Whole = "managedItems[*].kind";
        MANAGED_ITEMS_ID: Whole = "managedItems[*].id";
        DATA_MIGRATION_AZURE_PROVIDER_EXTENSIONS_GARDENER_CLOUD_ZONE: Whole = r#"data["migration.azure.provider.extensions.gardener.cloud/zone"]"#;
        SAVED_PROVIDER_STATUS_NETWORKS_LAYOUT: Whole = "savedProviderStatus.networks.layout";
        SAVED_PROVIDER_STATUS_NETWORKS_SUBNETS: Whole = "savedProviderStatus.networks.subnets";
        TERRAFORM_STATE_DATA: Whole = "terraformState.data";
        TERRAFORM_STATE_ENCODING: Whole = "terraformState.encoding";
        MACHINE_DEPLOYMENTS_MACHINES_METADATA_NAME: Whole = "machineDeployments[*].machines[*].metadata.name";
    }

    pub mod extension {
        TYPE: Whole = "spec.type";
        PURPOSE: Whole = "spec.purpose";
        STATUS_LAST_OPERATION_TYPE: Whole = "status.lastOperation.type";
        STATUS_LAST_OPERATION_STATE: Whole = "status.lastOperation.state";
        STATUS_RESOURCES: Whole = "status.resources";
        STATUS_PROVIDER_STATUS_VMO_DEPENDENCIES_NAME: Whole = "status.providerStatus.vmoDependencies[*].name";
    }

    pub mod chart {
        VALUES_IMAGE_TAG: Whole = "values.image.tag";
        OCI_REPOSITORY_REF: Whole = "ociRepository.ref";
        OCI_REPOSITORY_TAG: Whole = "ociRepository.tag";
    }

    pub mod cluster {
        SHOOT: Part = "spec.shoot" => meta, notes, shoot;
        SEED: Part = "spec.seed" => meta, notes, seed;
        PROFILE: Part = "spec.cloudProfile" => meta, profile;
    }

    pub mod stateful {
        STATE: Part = "status.state";
    }

    pub mod infrastructure {
        NETWORKS: Whole = "spec.providerConfig.networks";
        ZONED: Flag = "spec.providerConfig.zoned";
        STATUS_NETWORKS: Whole = "status.providerStatus.networks";
        STATE: Part = "status.state" => state;
    }

    pub mod shoot_state {
        GARDENER: Part = "spec.gardener[*]" => saved;
        EXTENSIONS: Part = "spec.extensions[*]" => saved_extension;
        RESOURCES: Part = "spec.resources[*]" => saved_resource;
    }

    pub mod saved {
        NAME: Text = "name";
        TYPE: Text = "type";
        LABELS: Whole = "labels";
        STATE: Whole = "data.state";
    }

    pub mod saved_extension {
        KIND: Text = "kind";
        NAME: Text = "name";
        PURPOSE: Text = "purpose";
        RESOURCES: Whole = "resources";
        STATE: Part = "state" => state;
    }

    pub mod saved_resource {
        API_VERSION: Text = "apiVersion";
        KIND: Text = "kind";
        NAME: Text = "name";
        DATA: Part = "data";
    }

    pub mod registration {
        RESOURCES: Whole = "spec.resources";
        DEPLOYMENT_SEED_SELECTOR: Whole = "spec.deployment.seedSelector";
        DEPLOYMENT_DEPLOYMENT_REFS: Whole = "spec.deployment.deploymentRefs";
    }

    pub mod installation {
        SEED_REF_NAME: Whole = "spec.seedRef.name";
        REGISTRATION_REF_NAME: Whole = "spec.registrationRef.name";
        DEPLOYMENT_REF_NAME: Whole = "spec.deploymentRef.name";
    }

    pub mod controller_deployment {
        HELM: Part = "helm" => chart;
        PROVIDER_CONFIG: Part = "providerConfig" => chart;
    }

    pub mod mcm {
        OWNERS: Whole = "metadata.ownerReferences";
        PROVIDER_ID: Text = "spec.providerID";
    }
}

const fn extension_object(kind: Kind) -> Intake {
    Intake::of(kind, &[notes::FIELDS, extension::FIELDS, stateful::FIELDS])
}

const fn extension_named(selector: &'static str) -> BuiltInList {
    BuiltInList {
        needed_by: CLUSTER,
        labels: None,
        fields: Some(selector),
    }
}

pub const KINDS: &[Intake] = &[
    Intake::of(SHOOT, &[notes::FIELDS, shoot::FIELDS]),
    Intake {
        reduce: redact::shoot_state,
        ..Intake::of(SHOOT_STATE, &[notes::FIELDS, shoot_state::FIELDS])
    },
    Intake::of(SEED, &[notes::FIELDS, seed::FIELDS]),
    Intake::of(CLOUD_PROFILE, &[profile::FIELDS]),
    Intake::of(NAMESPACED_CLOUD_PROFILE, &[profile::FIELDS]),
    Intake::of(CONTROLLER_REGISTRATION, &[registration::FIELDS]),
    Intake::of(
        CONTROLLER_INSTALLATION,
        &[conditions::FIELDS, installation::FIELDS],
    ),
    Intake::of(CONTROLLER_DEPLOYMENT, &[controller_deployment::FIELDS]),
    Intake::of(CLUSTER, &[notes::FIELDS, cluster::FIELDS]),
    Intake {
        reduce: redact::infrastructure,
        ..Intake::of(
            INFRASTRUCTURE,
            &[notes::FIELDS, extension::FIELDS, infrastructure::FIELDS],
        )
    },
    extension_object(WORKER),
    extension_object(CONTROL_PLANE),
    extension_object(NETWORK),
    extension_object(DNS_RECORD),
    extension_object(EXTENSION),
    extension_object(CONTAINER_RUNTIME),
    extension_object(OPERATING_SYSTEM_CONFIG),
    Intake::of(MACHINE, &[notes::FIELDS, mcm::FIELDS]),
    Intake::of(MACHINE_SET, &[notes::FIELDS, mcm::FIELDS]),
    Intake::of(MACHINE_DEPLOYMENT, &[notes::FIELDS, mcm::FIELDS]),
    Intake {
        is_relevant: redact::is_persisted,
        ..Intake::of(SECRET, &[])
    },
    Intake {
        is_relevant: redact::is_provider_extension,
        lists: &[
            extension_named("metadata.name=gardener-extension-provider-azure"),
            extension_named("metadata.name=gardener-extension-provider-openstack"),
        ],
        ..Intake::of(DEPLOYMENT, &[deployment::FIELDS])
    },
];
