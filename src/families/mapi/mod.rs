//! `mapi/`: OpenShift's Machine API against Cluster API, and against the instances that run.

mod analysis;
mod conversions;
mod running;
mod sync;
mod tables;
#[cfg(test)]
mod tests;

mod capi_manifest_drift;
mod edit_discarded;
mod instance_mismatch;
mod mirror_out_of_sync;
mod unmapped_edit;
mod unpaired_master;

pub use analysis::{Manifests, analyse};

use crate::model::Kind;

pub const RULES: &[&super::Rule] = &[
    &capi_manifest_drift::RULE,
    &unmapped_edit::RULE,
    &unpaired_master::RULE,
    &edit_discarded::RULE,
    &instance_mismatch::RULE,
    &mirror_out_of_sync::RULE,
];

const MANIFESTS: &[Kind] = &[
    Kind::Machine,
    Kind::AwsMachine,
    Kind::AzureMachine,
    Kind::GcpMachine,
    Kind::VsphereMachine,
    Kind::OpenStackMachine,
    Kind::NutanixMachine,
    Kind::IbmVpcMachine,
    Kind::PowerVsMachine,
];
const BESIDE_MANIFESTS: &[Kind] = &[Kind::CapiMachine, Kind::ControlPlaneMachineSet];
