//! The `cpms/` rules.

mod boot_image_differs;
mod duplicate_index;
mod master_deleted;
mod misplaced_field;
mod operator_stalled;
mod replica_mismatch;
mod set_unhealthy;
mod template_drift;
mod template_invalid;
mod unknown_field;
mod unmanaged_master;
mod unusable_machine;

use super::controller::ControlPlane;
use crate::families::Rule;

pub const RULES: &[&Rule<ControlPlane>] = &[
    &template_drift::RULE,
    &master_deleted::RULE,
    &boot_image_differs::RULE,
    &unknown_field::RULE,
    &misplaced_field::RULE,
    &template_invalid::RULE,
    &unusable_machine::RULE,
    &replica_mismatch::RULE,
    &duplicate_index::RULE,
    &unmanaged_master::RULE,
    &operator_stalled::RULE,
    &set_unhealthy::RULE,
];

/// The rules whose findings say only that a master is replaced or deleted.
pub const RESTATE_EFFECTS: [&str; 2] =
    [template_drift::RULE.info.id, duplicate_index::RULE.info.id];
