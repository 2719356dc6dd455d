//! The layouts, and what they say of a path together.

use super::dump::{Handling, Layout, Steps};
use super::{
    clusterctl, collected, etcd_snapshot, gardener_backup, insights, install, must_gather,
    troubleshoot, velero,
};
use crate::source::text::Filter;

/// Where two claim one folder, the earlier wins.
pub const LAYOUTS: &[&Layout] = &[
    &collected::LAYOUT,
    &install::LAYOUT,
    &insights::LAYOUT,
    &velero::LAYOUT,
    &troubleshoot::LAYOUT,
    &must_gather::LAYOUT,
    &gardener_backup::LAYOUT,
    &etcd_snapshot::LAYOUT,
    &clusterctl::LAYOUT,
];

pub fn is_junk(steps: Steps) -> bool {
    steps
        .iter()
        .any(|step| matches!(*step, ".git" | "__MACOSX" | ".DS_Store") || step.starts_with("._"))
}

pub fn skips(steps: Steps, filter: &Filter) -> bool {
    let is_skipped_by = |layout: &&Layout| (layout.skips)(steps, filter.wanted());
    filter.takes_short_cuts() && LAYOUTS.iter().any(is_skipped_by)
}

pub fn handling(steps: Steps) -> Handling {
    LAYOUTS
        .iter()
        .map(|layout| (layout.handling)(steps))
        .find(|handling| *handling != Handling::Text)
        .unwrap_or(Handling::Text)
}
