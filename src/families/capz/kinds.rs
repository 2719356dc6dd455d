//! The kinds and fields that `capz/` reads.

use super::redact;
use crate::families::common::kubernetes::{DEPLOYMENT, container};
use crate::model::{BuiltInList, Intake, Kind, KindInfo, Reach, conditions};

pub const POOL_LABEL: &str = "azuremachinepool.infrastructure.cluster.x-k8s.io/machine-pool";
pub const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";
pub const TOPOLOGY_LABEL: &str = "topology.cluster.x-k8s.io/owned";

const CLUSTER_API: KindInfo = KindInfo {
    group: "cluster.x-k8s.io",
    versions: &["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"],
    reach: Reach::Local,
    ..KindInfo::EVIDENCE
};
const AZURE: KindInfo = KindInfo {
    group: "infrastructure.cluster.x-k8s.io",
    versions: &["v1alpha4", "v1beta1"],
    ..CLUSTER_API
};

pub const CAPI_CLUSTER: Kind = Kind(&KindInfo {
    name: "Cluster",
    plural: "clusters",
    short: &["cl"],
    ..CLUSTER_API
});
pub const MACHINE_POOL: Kind = Kind(&KindInfo {
    name: "MachinePool",
    plural: "machinepools",
    short: &["mp"],
    ..CLUSTER_API
});
pub const PROVIDER: Kind = Kind(&KindInfo {
    group: "clusterctl.cluster.x-k8s.io",
    name: "Provider",
    plural: "providers",
    versions: &["v1alpha3"],
    ..KindInfo::EVIDENCE
});
pub const AZURE_MACHINE_POOL: Kind = Kind(&KindInfo {
    name: "AzureMachinePool",
    plural: "azuremachinepools",
    short: &["amp"],
    subject: true,
    ..AZURE
});
pub const AZURE_POOL_MACHINE: Kind = Kind(&KindInfo {
    name: "AzureMachinePoolMachine",
    plural: "azuremachinepoolmachines",
    short: &["ampm"],
    ..AZURE
});

const COMPUTE: KindInfo = KindInfo {
    is_external: true,
    ..KindInfo::EVIDENCE
};

pub const SCALE_SET: Kind = Kind(&KindInfo {
    name: "Microsoft.Compute/virtualMachineScaleSets",
    ..COMPUTE
});
pub const UNIFORM_VM: Kind = Kind(&KindInfo {
    name: "Microsoft.Compute/virtualMachineScaleSets/virtualMachines",
    ..COMPUTE
});
pub const FLEXIBLE_VM: Kind = Kind(&KindInfo {
    name: "Microsoft.Compute/virtualMachines",
    ..COMPUTE
});

crate::fields! {
    pub mod capi_cluster {
        PAUSED: Flag = "spec.paused";
        // A change often holds the Cluster's manifest. With these, a dump shows that it is no edit.
        NETWORK: Whole = "spec.clusterNetwork";
        ENDPOINT: Whole = "spec.controlPlaneEndpoint";
        CONTROL_PLANE: Whole = "spec.controlPlaneRef";
        INFRASTRUCTURE: Whole = "spec.infrastructureRef";
    }

    /// Cluster API's Machine, which only a change or a file brings.
    pub mod capi_machine {
        INFRASTRUCTURE: Part = "spec.infrastructureRef" => object_ref;
    }

    /// The MachinePool, which owns an AzureMachinePool.
    pub mod owner {
        MANAGED_BY: Text = r#"metadata.annotations["cluster.x-k8s.io/replicas-managed-by"]"#;
        MIN_SIZE: Text =
            r#"metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"]"#;
        MAX_SIZE: Text =
            r#"metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"]"#;
        REPLICAS: Int = "spec.replicas";
        ZONES: Whole = "spec.failureDomains";
        ZONE: Text = "spec.failureDomains[*]";
        CLUSTER_NAME: Text = "spec.clusterName";
        PROVIDER_IDS: Whole = "spec.providerIDList";
        MIN_READY: Whole = "spec.minReadySeconds";
        TEMPLATE: Whole = "spec.template";
        VERSION: Text = "spec.template.spec.version";
        INFRASTRUCTURE: Part = "spec.template.spec.infrastructureRef" => object_ref;
        BOOTSTRAP: Whole = "spec.template.spec.bootstrap";
        BOOTSTRAP_CONFIG: Part = "spec.template.spec.bootstrap.configRef" => object_ref;
        BOOTSTRAP_SECRET: Text = "spec.template.spec.bootstrap.dataSecretName";
        MACHINE_METADATA: Whole = "spec.template.metadata";
        MACHINE_MIN_READY: Whole = "spec.template.spec.minReadySeconds";
        DELETION: Whole = "spec.template.spec.deletion";
        DRAIN_TIMEOUT: Whole = "spec.template.spec.nodeDrainTimeout";
        DETACH_TIMEOUT: Whole = "spec.template.spec.nodeVolumeDetachTimeout";
        DELETION_TIMEOUT: Whole = "spec.template.spec.nodeDeletionTimeout";
    }

    pub mod object_ref {
        KIND: Text = "kind";
        NAME: Text = "name";
        NAMESPACE: Text = "namespace";
    }

    pub mod provider {
        NAME: Text = "providerName";
        TYPE: Text = "type";
        VERSION: Text = "version";
    }

    pub mod manager {
        ARGUMENTS: Text = "args[*]";
    }

    pub mod controller {
        CONTAINERS: Part = "spec.template.spec.containers[*]" => container, manager;
    }

    /// The AzureMachinePool. All of its spec is kept, but for the settings of its extensions.
    pub mod pool {
        PAUSED: Text = r#"metadata.annotations["cluster.x-k8s.io/paused"]"#;
        WINDOWS_VERSION: Text = "metadata.annotations.windowsServerVersion";
        LOCATION: Text = "spec.location";
        MODE: Text = "spec.orchestrationMode";
        PROVIDER_ID: Text = "spec.providerID";
        PROVIDER_IDS: Whole = "spec.providerIDList";
        TAGS: Whole = "spec.additionalTags";
        TAG_MAP: Part = "spec.additionalTags";
        STRATEGY: Whole = "spec.strategy";
        MAX_SURGE: Text = "spec.strategy.rollingUpdate.maxSurge";
        MAX_UNAVAILABLE: Text = "spec.strategy.rollingUpdate.maxUnavailable";
        DELETE_POLICY: Text = "spec.strategy.rollingUpdate.deletePolicy";
        IDENTITY: Text = "spec.identity";
        USER_IDENTITIES: Whole = "spec.userAssignedIdentities";
        USER_IDENTITY: Part = "spec.userAssignedIdentities[*]";
        ROLE: Whole = "spec.systemAssignedIdentityRole";
        ROLE_NAME: Text = "spec.systemAssignedIdentityRole.name";
        OLD_ROLE_NAME: Text = "spec.roleAssignmentName";
        FAULT_DOMAINS: Whole = "spec.platformFaultDomainCount";
        ZONE_BALANCE: Whole = "spec.zoneBalance";

        IMAGE: Whole = "spec.template.image";
        IMAGE_FORMS: Part = "spec.template.image" => image;
        SIZE: Text = "spec.template.vmSize";
        OS_DISK: Whole = "spec.template.osDisk";
        OS_TYPE: Text = "spec.template.osDisk.osType";
        OS_DISK_SIZE: Int = "spec.template.osDisk.diskSizeGB";
        DATA_DISKS: Whole = "spec.template.dataDisks";
        SSH_KEY: Whole = "spec.template.sshPublicKey";
        SPOT: Whole = "spec.template.spotVMOptions";
        SECURITY: Whole = "spec.template.securityProfile";
        DIAGNOSTICS: Whole = "spec.template.diagnostics";
        BOOT_DIAGNOSTICS: Whole = "spec.template.diagnostics.boot";
        CAPABILITIES: Whole = "spec.template.additionalCapabilities";
        EXTENSIONS: Part = "spec.template.vmExtensions" => extensions;
        TERMINATE_TIMEOUT: Int = "spec.template.terminateNotificationTimeout";
        NO_BOOTSTRAP_EXTENSION: Flag = "spec.template.disableVMBootstrapExtension";
        INTERFACES: Whole = "spec.template.networkInterfaces";
        INTERFACE: Part = "spec.template.networkInterfaces[*]" => interface;
        SUBNET: Text = "spec.template.subnetName";
        ACCELERATED: Flag = "spec.template.acceleratedNetworking";

        STATUS: Part = "status";
        STATUS_IMAGE: Whole = "status.image";
        STATUS_IMAGE_FORMS: Part = "status.image" => image;
        COUNTED: Int = "status.replicas";
        CONDITIONS: Part = "status.conditions[*]" => pool_condition;
        FAILURE_REASON: Text = "status.failureReason";
        FAILURE_MESSAGE: Text = "status.failureMessage";
        OPERATIONS: Text = "status.longRunningOperationStates[*].serviceName";
    }

    pub mod pool_condition {
        SEVERITY: Text = "severity";
        MESSAGE: Text = "message";
    }

    /// Their `settings` and `protectedSettings` may hold secrets, and are not kept.
    pub mod extensions {
        NAME: Text = "[*].name";
        PUBLISHER: Text = "[*].publisher";
        VERSION: Text = "[*].version";
    }

    pub mod interface {
        ADDRESSES: Int = "privateIPConfigs";
    }

    /// The forms of an image, of which the webhook admits one.
    pub mod image {
        ID: Text = "id";
        MARKETPLACE: Part = "marketplace" => form, purchase_plan;
        COMPUTE_GALLERY: Part = "computeGallery" => form;
        SHARED_GALLERY: Part = "sharedGallery" => form, purchase_plan;
    }

    /// Inside any form but `id`.
    pub mod form {
        SUBSCRIPTION: Text = "subscriptionID";
        GROUP: Text = "resourceGroup";
        GALLERY: Text = "gallery";
        NAME: Text = "name";
        VERSION: Text = "version";
        THIRD_PARTY: Flag = "thirdPartyImage";
        PLAN: Part = "plan" => purchase_plan;
    }

    pub mod purchase_plan {
        PUBLISHER: Text = "publisher";
        OFFER: Text = "offer";
        SKU: Text = "sku";
    }

    /// The AzureMachinePoolMachine.
    pub mod machine {
        PROVIDER_ID: Text = "spec.providerID";
        IS_LATEST: Flag = "status.latestModelApplied";
        PROVISIONING_STATE: Text = "status.provisioningState";
        READY: Flag = "status.ready";
        KUBELET: Text = "status.version";
        REASONS: Text = "status.conditions[*].reason";
    }

    /// Azure's scale set or VM, as `source::azure` lays it out.
    pub mod resource {
        SCALE_SET: Text = "virtualMachineScaleSet.id";
        SIZE: Text = "sku.name";
        PLAN: Part = "plan" => purchase_plan;
        ZONE: Text = "zones[*]";
        TAGS: Part = "tags";
        IMAGE_ID: Text = "imageReference.id";
        COMMUNITY_IMAGE_ID: Text = "imageReference.communityGalleryImageId";
        SHARED_IMAGE_ID: Text = "imageReference.sharedGalleryImageId";
        PUBLISHER: Text = "imageReference.publisher";
        OFFER: Text = "imageReference.offer";
        SKU: Text = "imageReference.sku";
        VERSION: Text = "imageReference.version";
    }
}

pub const KINDS: &[Intake] = &[
    Intake {
        reduce: Some(redact::keep_error_codes),
        ..Intake::of(AZURE_MACHINE_POOL, &[pool::FIELDS, conditions::FIELDS])
    },
    Intake::of(AZURE_POOL_MACHINE, &[machine::FIELDS]),
    Intake::of(MACHINE_POOL, &[owner::FIELDS]),
    Intake::of(CAPI_CLUSTER, &[capi_cluster::FIELDS]),
    Intake::of(PROVIDER, &[provider::FIELDS]),
    Intake {
        is_relevant: Some(redact::is_controller),
        reduce: Some(redact::keep_feature_gates),
        lists: &[BuiltInList {
            needed_by: AZURE_MACHINE_POOL,
            labels: Some("cluster.x-k8s.io/provider=infrastructure-azure"),
            fields: None,
        }],
        ..Intake::of(DEPLOYMENT, &[controller::FIELDS])
    },
];
