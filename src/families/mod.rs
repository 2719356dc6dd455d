//! The families: a folder for each, with its kinds, its controllers, its rules and its fixes.
//! Nothing here does I/O, reads a clock or prints.

pub mod catalog;
pub mod common;
mod family;
pub mod history;
mod judging;
mod rule;
pub mod unmodelled;
mod verdict;

pub mod capz;
pub mod cpms;
pub mod gardener;
pub mod mapi;

pub use family::{Description, Family, FollowUp};
pub use judging::{Batch, Judgement, Judging, Question};
pub use rule::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy, Unit};
pub use verdict::{Candidate, ShootVerdict, Verdict};

/// In the order in which `fix` takes their findings.
pub const FAMILIES: &[&dyn Family] = &[&mapi::Mapi, &cpms::Cpms, &gardener::Gardener, &capz::Capz];

pub fn rules() -> impl Iterator<Item = &'static RuleInfo> {
    FAMILIES.iter().flat_map(|family| family.rules())
}

pub fn find_rule(id: &str) -> Option<&'static RuleInfo> {
    rules().find(|rule| rule.id == id)
}

/// What the first family that knows the cluster says of it.
pub fn describe(cluster: &crate::model::Cluster) -> Description {
    let mut known = Description::default();
    for family in FAMILIES {
        let own = family.describe(cluster);
        known.identity = known.identity.or(own.identity);
        known.version = known.version.or(own.version);
        known.platform = known.platform.or(own.platform);
    }
    let kubernetes = cluster.kubernetes_version.as_ref();
    known.version = known
        .version
        .or(kubernetes.map(|version| format!("Kubernetes {version}")));
    known
}

pub fn not_covered() -> Vec<&'static str> {
    FAMILIES
        .iter()
        .flat_map(|family| family.not_covered())
        .copied()
        .collect()
}
