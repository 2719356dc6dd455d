//! The kinds and fields that `cpms/` reads, beside those that it shares with `mapi/`.

use crate::families::common::kubernetes::NODE;
use crate::families::common::machine_api::{
    CLUSTER_VERSION, CONTROL_PLANE_MACHINE_SET, INFRASTRUCTURE, MACHINE, MACHINE_HEALTH_CHECK,
    NODES, cluster_version,
};
use crate::model::{Intake, Kind};

pub const KINDS: &[Intake] = &[
    Intake::whole(MACHINE),
    Intake::whole(CONTROL_PLANE_MACHINE_SET),
    Intake::whole(MACHINE_HEALTH_CHECK),
    Intake::whole(INFRASTRUCTURE),
    Intake::of(CLUSTER_VERSION, &[cluster_version::FIELDS]),
    NODES,
];

pub const SUBJECTS: &[Kind] = &[CONTROL_PLANE_MACHINE_SET, MACHINE];
/// What it takes to compare a master with the template.
pub const FOR_COMPARING: &[Kind] = &[INFRASTRUCTURE, CLUSTER_VERSION];
/// The same, and to tell whether it is ready.
pub const WITH_NODES: &[Kind] = &[INFRASTRUCTURE, CLUSTER_VERSION, NODE];

crate::fields! {
    /// The places of the ControlPlaneMachineSet that lead to its provider spec.
    pub mod layout {
        SPEC: Part = "spec";
        NAME_PREFIX: Text = "spec.machineNamePrefix";
        TEMPLATES: Part = "spec.template";
        MACHINE_SPEC: Part = "spec.template.machines_v1beta1_machine_openshift_io.spec";
        PROVIDER: Part = "spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec";
    }

    pub mod master {
        OWNER_KINDS: Text = "metadata.ownerReferences[*].kind";
        PRE_DRAIN: Part = "spec.lifecycleHooks.preDrain[*]" => hook;
        PRE_TERMINATE: Part = "spec.lifecycleHooks.preTerminate[*]" => hook;
    }

    pub mod hook {
        NAME: Text = "name";
        OWNER: Text = "owner";
    }

    /// In the Infrastructure.
    pub mod platform_spec {
        TYPE: Text = "spec.platformSpec.type";
        NUTANIX_DOMAINS: Whole = "spec.platformSpec.nutanix.failureDomains";
        VSPHERE_DOMAINS: Whole = "spec.platformSpec.vsphere.failureDomains";
    }

    /// What is compared with the installer's state file.
    pub mod generated {
        TEMPLATE: Whole = "spec.template";
        PROVIDER_SPEC: Whole = "spec.providerSpec.value";
    }
}
