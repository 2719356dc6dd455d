//! `cpms/`: will OpenShift's control plane machine set operator replace a master?

mod admission;
mod adopt_machines;
mod adopt_template;
mod analysis;
mod balance;
mod domains;
mod named_domains;
mod provider_spec;
mod queries;
mod verdict;
mod webhook;

mod boot_image_differs;
mod duplicate_index;
mod master_deleted;
mod operator_stalled;
mod replica_mismatch;
mod template_drift;
mod template_invalid;
mod unknown_field;
mod unmanaged_master;
mod unusable_machine;

pub use analysis::{ControlPlane, analyse};

use crate::model::Kind;

pub const RULES: &[&super::Rule] = &[
    &template_drift::RULE,
    &master_deleted::RULE,
    &boot_image_differs::RULE,
    &unknown_field::RULE,
    &template_invalid::RULE,
    &unusable_machine::RULE,
    &replica_mismatch::RULE,
    &duplicate_index::RULE,
    &unmanaged_master::RULE,
    &operator_stalled::RULE,
];

const SUBJECTS: &[Kind] = &[Kind::ControlPlaneMachineSet, Kind::Machine];
const EVIDENCE: &[Kind] = &[
    Kind::OpenShiftInfrastructure,
    Kind::ClusterVersion,
    Kind::Node,
];
