//! The rules that only `preflight` runs. Their findings are on the Shoot, and have no patch.

mod backup_not_configured;
mod destination_not_ready;
mod dns_domain_mismatch;
mod etcd_unhealthy;
mod extension_unavailable;
mod known_defect;
mod network_overlap;
mod scale_set_ambiguous;
mod seed_not_eligible;
mod shoot_not_ready;
mod source_not_ready;

use super::migration::Migration;
use crate::families::Rule;

pub const RULES: &[&Rule<Migration>] = &[
    &shoot_not_ready::RULE,
    &etcd_unhealthy::RULE,
    &source_not_ready::RULE,
    &backup_not_configured::RULE,
    &destination_not_ready::RULE,
    &seed_not_eligible::RULE,
    &dns_domain_mismatch::RULE,
    &network_overlap::RULE,
    &scale_set_ambiguous::RULE,
    &extension_unavailable::RULE,
    &known_defect::RULE,
];
