//! The kinds and fields that `capz/` reads.

use super::redact;
use crate::families::common::kubernetes::{DEPLOYMENT, deployment};
use crate::model::{BuiltInList, Intake, Kind, KindInfo, Reach};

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
    pub mod notes {
        PAUSED: Text = r#"metadata.annotations["cluster.x-k8s.io/paused"]"#;
        REPLICAS_MANAGED_BY: Text = r#"metadata.annotations["cluster.x-k8s.io/replicas-managed-by"]"#;
    }

    pub mod capi_cluster {
        PAUSED: Flag = "spec.paused";
    }

    pub mod machine_pool {
        REPLICAS: Int = "spec.replicas";
        ZONES: Text = "spec.failureDomains[*]";
        CLUSTER_NAME: Text = "spec.clusterName";
        INFRASTRUCTURE_REF: Whole = "spec.template.spec.infrastructureRef";
    }

    pub mod provider {
        NAME: Text = "providerName";
        TYPE: Text = "type";
        VERSION: Text = "version";
    }

    pub mod pool {
        STRATEGY: Whole = "spec.strategy";
        MODE: Text = "spec.orchestrationMode";
        PROVIDER_ID: Text = "spec.providerID";
        TAGS: Whole = "spec.additionalTags";
        IMAGE: Whole = "spec.template.image";
        SIZE: Text = "spec.template.vmSize";
        OS_TYPE: Text = "spec.template.osDisk.osType";
        STATUS_IMAGE: Whole = "status.image";
        COUNTED: Int = "status.replicas";
        CONDITIONS: Whole = "status.conditions";
        FAILURE_REASON: Text = "status.failureReason";
        FAILURE_MESSAGE: Text = "status.failureMessage";
        OPERATIONS: Text = "status.longRunningOperationStates[*].serviceName";
    }

    pub mod pool_machine {
        IS_LATEST: Flag = "status.latestModelApplied";
        PROVISIONING_STATE: Text = "status.provisioningState";
        READY: Flag = "status.ready";
        CONDITIONS: Whole = "status.conditions";
    }

    pub mod controller {
        ARGUMENTS: Text = "spec.template.spec.containers[*].args[*]";
    }
}

pub const KINDS: &[Intake] = &[
    Intake::of(AZURE_MACHINE_POOL, &[notes::FIELDS, pool::FIELDS]),
    Intake::of(AZURE_POOL_MACHINE, &[pool_machine::FIELDS]),
    Intake::of(MACHINE_POOL, &[notes::FIELDS, machine_pool::FIELDS]),
    Intake::of(CAPI_CLUSTER, &[capi_cluster::FIELDS]),
    Intake::of(PROVIDER, &[provider::FIELDS]),
    Intake {
        is_relevant: redact::is_controller,
        reduce: redact::keep_feature_gates,
        lists: &[BuiltInList {
            needed_by: AZURE_MACHINE_POOL,
            labels: Some("cluster.x-k8s.io/provider=infrastructure-azure"),
            fields: None,
        }],
        ..Intake::of(DEPLOYMENT, &[deployment::FIELDS, controller::FIELDS])
    },
];
