//! `cpm/`: may this shoot's control plane be moved to that seed? Only `preflight` runs these rules.

mod analysis;

mod backup_not_configured;
mod destination_not_ready;
mod dns_domain_mismatch;
mod extension_unavailable;
mod network_overlap;
mod scale_set_ambiguous;
mod seed_not_eligible;
mod shoot_not_ready;

pub use analysis::Move;

pub const RULES: &[&crate::families::legacy::Rule<crate::families::gardener::Check>] = &[
    &shoot_not_ready::RULE,
    &backup_not_configured::RULE,
    &destination_not_ready::RULE,
    &seed_not_eligible::RULE,
    &dns_domain_mismatch::RULE,
    &network_overlap::RULE,
    &scale_set_ambiguous::RULE,
    &extension_unavailable::RULE,
];

/// No object shows these, so `go` never implies them.
pub const NOT_COVERED: [&str; 2] = [
    "whether the destination can reach the source's backup store",
    "whether the shoot's nodes can reach the destination",
];
