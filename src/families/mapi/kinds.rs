//! The kinds and fields that `mapi/` reads.

use crate::families::common::machine_api;
use crate::model::{Intake, Kind, KindInfo, Reach};

const MIRROR: KindInfo = KindInfo {
    group: "cluster.x-k8s.io",
    versions: &["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"],
    reach: Reach::Only("openshift-cluster-api"),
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
    ..INFRA_MACHINE
});

crate::fields! {
    pub mod capi_machine {
        SPEC: Partly = "spec";
        PAUSED: Text = r#"metadata.annotations["cluster.x-k8s.io/paused"]"#;
    }
}

pub const KINDS: &[Intake] = &[
    Intake::whole(machine_api::MACHINE),
    Intake::whole(machine_api::MACHINE_SET),
    Intake::whole(machine_api::CONTROL_PLANE_MACHINE_SET),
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
