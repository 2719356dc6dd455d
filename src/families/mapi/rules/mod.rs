//! The rules, a list for each unit that they judge.

mod capi_manifest_drift;
mod edit_discarded;
mod instance_mismatch;
mod machineset_drift;
mod master_not_replaced;
mod master_unavailable;
mod mirror_out_of_sync;
mod unmapped_edit;
mod unpaired_master;

use super::controller::installer::Manifests;
use super::controller::instances::Instances;
use super::controller::masters::Masters;
use super::controller::mirror::Mirrors;
use super::controller::stamp::ComparedSets;
use crate::families::{Rule, RuleInfo};

pub const ON_MANIFESTS: &[&Rule<Manifests>] = &[
    &capi_manifest_drift::RULE,
    &unmapped_edit::RULE,
    &unpaired_master::RULE,
    &edit_discarded::RULE,
];
pub const ON_INSTANCES: &[&Rule<Instances>] = &[&instance_mismatch::RULE];
pub const ON_MASTERS: &[&Rule<Masters>] = &[&master_unavailable::RULE, &master_not_replaced::RULE];
pub const ON_MACHINE_SETS: &[&Rule<ComparedSets>] = &[&machineset_drift::RULE];
pub const ON_MIRRORS: &[&Rule<Mirrors>] = &[&mirror_out_of_sync::RULE];

/// The rule whose finding says what a MachineSet's `ignore` effect says.
pub const MACHINE_SET_DRIFT: &RuleInfo = &machineset_drift::RULE.info;

pub fn all() -> Vec<&'static RuleInfo> {
    let mut all = Vec::new();
    all.extend(ON_MANIFESTS.iter().map(|rule| &rule.info));
    all.extend(ON_INSTANCES.iter().map(|rule| &rule.info));
    all.extend(ON_MASTERS.iter().map(|rule| &rule.info));
    all.extend(ON_MACHINE_SETS.iter().map(|rule| &rule.info));
    all.extend(ON_MIRRORS.iter().map(|rule| &rule.info));
    all
}
