//! Findings that someone already knows of: from a baseline report, or by an annotation on the object.

use super::earlier::{Earlier, EarlierFinding};
use super::results::{Acceptance, Audit};
use super::selection::is_named;
use crate::families::RuleInfo;
use crate::model::{Finding, Footprint, View, World, meta};
use std::collections::BTreeSet;

pub fn acceptance(
    finding: &Finding,
    rule: &RuleInfo,
    baseline: &Earlier,
    world: &World,
    notes: &mut Vec<String>,
) -> Option<Acceptance> {
    by_annotation(finding, rule, notes).or_else(|| by_baseline(finding, baseline, world))
}

fn by_annotation(
    finding: &Finding,
    rule: &RuleInfo,
    notes: &mut Vec<String>,
) -> Option<Acceptance> {
    // A masked annotation accepts nothing.
    let annotation = View::of(&finding.object).get(meta::IGNORE).ok()??;
    let (names, reason) = annotation.split_once(':').unwrap_or((annotation, ""));
    if !names.split(',').any(|name| is_named(rule, name.trim())) {
        return None;
    }
    if reason.trim().is_empty() {
        notes.push(format!(
            "{}: kubectl-drift/ignore gives no reason, so it accepts nothing (write \"RULE: reason\")",
            finding.object.title()
        ));
        return None;
    }
    Some(Acceptance::Annotation(reason.trim().to_owned()))
}

fn by_baseline(finding: &Finding, baseline: &Earlier, world: &World) -> Option<Acceptance> {
    let entries = baseline.of(finding, world);
    if entries.is_empty() {
        return None;
    }
    let own = finding.footprint();
    let entry = entries
        .into_iter()
        .find(|entry| covers(&entry.footprint, &own))?;
    Some(Acceptance::Baseline {
        has_other_values: entry.footprint.values != own.values,
    })
}

/// Values are not compared, nor causes that the baseline's release did not record.
fn covers(known: &Footprint, own: &Footprint) -> bool {
    let has_causes = match (&known.causes, &own.causes) {
        (Some(known), Some(own)) => own.iter().all(|cause| known.contains(cause)),
        _ => true,
    };
    has_causes && known.severity >= own.severity && known.paths().eq(own.paths())
}

/// The baseline's entries for clusters that could not be read, less those that were found again.
pub fn carried(audit: &Audit, baseline: &Earlier, world: &World) -> Vec<EarlierFinding> {
    let unread: Vec<&str> = world
        .clusters
        .iter()
        .map(|cluster| &*cluster.name)
        .filter(|name| !audit.has_read(name))
        .collect();
    if unread.is_empty() {
        return Vec::new();
    }
    let found: BTreeSet<_> = audit
        .all_findings()
        .flat_map(|finding| baseline.of(finding, world))
        .map(|entry| &entry.identity)
        .collect();
    let is_unseen = |entry: &&EarlierFinding| {
        let is_unread = unread
            .iter()
            .any(|name| baseline.is_same_cluster(&entry.identity.cluster, name, world));
        is_unread && !found.contains(&entry.identity)
    };
    baseline.findings().filter(is_unseen).cloned().collect()
}
