//! The kinds and fields that `mapi/` reads.

use crate::families::common::machine_api::{self, explained};
use crate::model::{Intake, Kind, KindInfo, Reach};

/// Where the Cluster API twins of live Machines and MachineSets lie.
pub const MIRROR_NAMESPACE: &str = "openshift-cluster-api";

const MIRROR: KindInfo = KindInfo {
    group: "cluster.x-k8s.io",
    versions: &["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"],
    reach: Reach::Only(MIRROR_NAMESPACE),
    subject: true,
    ..KindInfo::EVIDENCE
};
const INFRA_MACHINE: KindInfo = KindInfo {
    group: "infrastructure.cluster.x-k8s.io",
    versions: &["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"],
    reach: Reach::Files,
    subject: true,
    ..KindInfo::EVIDENCE
};

pub const CAPI_MACHINE: Kind = Kind(&KindInfo {
    name: "Machine",
    plural: "machines",
    short: &["ma"],
    ..MIRROR
});
pub const CAPI_MACHINE_SET: Kind = Kind(&KindInfo {
    name: "MachineSet",
    plural: "machinesets",
    short: &["ms"],
    ..MIRROR
});
pub const AWS_MACHINE: Kind = Kind(&KindInfo {
    name: "AWSMachine",
    plural: "awsmachines",
    ..INFRA_MACHINE
});
pub const AZURE_MACHINE: Kind = Kind(&KindInfo {
    name: "AzureMachine",
    plural: "azuremachines",
    ..INFRA_MACHINE
});
pub const GCP_MACHINE: Kind = Kind(&KindInfo {
    name: "GCPMachine",
    plural: "gcpmachines",
    ..INFRA_MACHINE
});
pub const VSPHERE_MACHINE: Kind = Kind(&KindInfo {
    name: "VSphereMachine",
    plural: "vspheremachines",
    ..INFRA_MACHINE
});
pub const OPENSTACK_MACHINE: Kind = Kind(&KindInfo {
    name: "OpenStackMachine",
    plural: "openstackmachines",
    versions: &[
        "v1alpha3", "v1alpha4", "v1alpha5", "v1alpha6", "v1alpha7", "v1beta1", "v1beta2",
    ],
    ..INFRA_MACHINE
});
pub const NUTANIX_MACHINE: Kind = Kind(&KindInfo {
    name: "NutanixMachine",
    plural: "nutanixmachines",
    ..INFRA_MACHINE
});
pub const IBM_VPC_MACHINE: Kind = Kind(&KindInfo {
    name: "IBMVPCMachine",
    plural: "ibmvpcmachines",
    ..INFRA_MACHINE
});
pub const POWER_VS_MACHINE: Kind = Kind(&KindInfo {
    name: "IBMPowerVSMachine",
    plural: "ibmpowervsmachines",
    versions: &["v1alpha4", "v1beta1", "v1beta2", "v1beta3"],
    ..INFRA_MACHINE
});

/// The kinds that describe a master before installation.
pub const MASTER_MANIFESTS: &[Kind] = &[
    machine_api::MACHINE,
    AWS_MACHINE,
    AZURE_MACHINE,
    GCP_MACHINE,
    VSPHERE_MACHINE,
    OPENSTACK_MACHINE,
    NUTANIX_MACHINE,
    IBM_VPC_MACHINE,
    POWER_VS_MACHINE,
];
/// The kinds that are read beside those.
pub const BESIDE_MASTER_MANIFESTS: &[Kind] =
    &[CAPI_MACHINE, machine_api::CONTROL_PLANE_MACHINE_SET];

crate::fields! {
    /// Any file that the installer generates.
    pub mod manifest {
        ALL: Partly = "";
        SPEC: Partly = "spec";
    }

    pub mod capi_machine {
        SPEC: Partly = "spec";
        INFRA_MACHINE: Text = "spec.infrastructureRef.name";
        PAUSED: Text = r#"metadata.annotations["cluster.x-k8s.io/paused"]"#;
    }

    pub mod aws_machine {
        IMAGE: Text = "spec.ami.id";
    }

    /// What a Machine API Machine has beside the fields that both OpenShift families read.
    pub mod instance {
        SPEC: Part = "spec";
        PROVIDER: Part = "spec.providerSpec.value" => provider;
        PROVIDER_ID: Text = "spec.providerID";
        STATE: Text = r#"metadata.annotations["machine.openshift.io/instance-state"]"#;
        CONDITIONS: Part = "status.providerStatus.conditions[*]" => explained;
        PRE_DRAIN_HOOKS: Text = "spec.lifecycleHooks.preDrain[*].name";
        DELETE_MARK: Text = r#"metadata.annotations["machine.openshift.io/delete-machine"]"#;
        FORMER_DELETE_MARK: Text =
            r#"metadata.annotations["machine.openshift.io/cluster-api-delete-machine"]"#;
    }

    /// Inside a provider spec.
    pub mod provider {
        KIND: Text = "kind";
        AWS_TYPE: Text = "instanceType";
        AWS_ZONE: Text = "placement.availabilityZone";
        AZURE_SIZE: Text = "vmSize";
        GCP_TYPE: Text = "machineType";
        ZONE: Text = "zone";
    }

    /// Inside the `spec` of a Machine or of a template: what goes to the Node.
    pub mod for_node {
        LABELS: Part = "metadata.labels";
        TAINT_LIST: Partly = "taints";
        TAINTS: Part = "taints[*]" => taint;
    }

    pub mod taint {
        KEY: Text = "key";
        VALUE: Text = "value";
        EFFECT: Text = "effect";
    }

    pub mod machine_set {
        REPLICAS: Int = "spec.replicas";
        DELETE_POLICY: Text = "spec.deletePolicy";
        SELECTOR: Part = "spec.selector";
        SELECTED_NAME: Text =
            r#"spec.selector.matchLabels["machine.openshift.io/cluster-api-machineset"]"#;
        TEMPLATE: Part = "spec.template";
        MACHINE_SPEC: Part = "spec.template.spec";
        PROVIDER_SPEC: Partly = "spec.template.spec.providerSpec.value";
        COUNTED: Int = "status.replicas";
        READY: Int = "status.readyReplicas";
    }

    /// Which of the two APIs acts on a Machine or MachineSet.
    pub mod authority {
        WANTED: Text = "spec.authoritativeAPI";
        ACTING: Text = "status.authoritativeAPI";
        MIRRORED_GENERATION: Int = "status.synchronizedGeneration";
    }

    pub mod owners {
        LIST: Part = "metadata.ownerReferences";
        ALL: Part = "metadata.ownerReferences[*]" => owner;
    }

    pub mod owner {
        KIND: Text = "kind";
        NAME: Text = "name";
        UID: Text = "uid";
        IS_CONTROLLER: Flag = "controller";
    }

    /// Of the Infrastructure.
    pub mod topology {
        CONTROL_PLANE: Text = "status.controlPlaneTopology";
        VSPHERE_DOMAINS: Part = "spec.platformSpec.vsphere.failureDomains[*]" => affinity;
    }

    pub mod affinity {
        REGION: Text = "regionAffinity.type";
        ZONE: Text = "zoneAffinity.type";
    }
}

pub const KINDS: &[Intake] = &[
    Intake::whole(machine_api::MACHINE),
    Intake::whole(machine_api::MACHINE_SET),
    Intake::whole(machine_api::CONTROL_PLANE_MACHINE_SET),
    Intake::whole(machine_api::MACHINE_HEALTH_CHECK),
    Intake::whole(machine_api::INFRASTRUCTURE),
    machine_api::NODES,
    Intake::of(CAPI_MACHINE, &[capi_machine::FIELDS]),
    Intake::of(CAPI_MACHINE_SET, &[]),
    Intake::whole(AWS_MACHINE),
    Intake::whole(AZURE_MACHINE),
    Intake::whole(GCP_MACHINE),
    Intake::whole(VSPHERE_MACHINE),
    Intake::whole(OPENSTACK_MACHINE),
    Intake::whole(NUTANIX_MACHINE),
    Intake::whole(IBM_VPC_MACHINE),
    Intake::whole(POWER_VS_MACHINE),
];
