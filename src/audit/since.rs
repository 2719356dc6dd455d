//! `--since`: which findings are news, and which of the last run's are gone.

use super::earlier::{Earlier, EarlierFinding};
use super::results::{Audit, Novelty, Since};
use crate::model::printable::count;
use crate::model::{Alteration, Finding, Identity, World};
use std::collections::{BTreeSet, HashMap};

/// What this run can say of an earlier finding that it does not have.
enum Fate {
    Resolved,
    /// Its cluster, or the evidence of its rule, could not be read.
    Unseen,
    /// This run was not asked about its cluster or its rule.
    OutOfScope,
}

pub fn compare(audit: &mut Audit, earlier: &Earlier, world: &World) {
    let mut since = Since {
        states: HashMap::new(),
        resolved: Vec::new(),
        unseen: Vec::new(),
    };
    let mut found: BTreeSet<&Identity> = BTreeSet::new();
    for finding in &audit.findings {
        let entries = earlier.of(finding, world);
        found.extend(entries.iter().map(|entry| &entry.identity));
        since.states.insert(
            (finding.rule, finding.object.key()),
            novelty(finding, &entries),
        );
    }
    for accepted in &audit.accepted {
        found.extend(
            earlier
                .of(&accepted.finding, world)
                .iter()
                .map(|entry| &entry.identity),
        );
    }
    let mut left_out = 0;
    for entry in earlier.findings() {
        if entry.was_accepted || found.contains(&entry.identity) {
            continue;
        }
        match fate(entry, audit, earlier, world) {
            Fate::Resolved => since.resolved.push(entry.clone()),
            Fate::Unseen => since.unseen.push(entry.clone()),
            Fate::OutOfScope => left_out += 1,
        }
    }
    if left_out > 0 {
        let findings = count(left_out, "finding");
        audit.notes.push(format!("--since: left out {findings} of clusters, namespaces or rules that this run did not cover"));
    }
    audit.since = Some(since);
}

/// One that was accepted then, and is not now, is news.
fn novelty(finding: &Finding, entries: &[&EarlierFinding]) -> Novelty {
    let Some(entry) = entries.iter().find(|entry| !entry.was_accepted) else {
        return Novelty::New;
    };
    match finding.footprint().since(&entry.footprint) {
        Alteration::Same => Novelty::Same,
        Alteration::Milder => Novelty::Milder,
        Alteration::Changed => Novelty::Changed,
    }
}

fn fate(entry: &EarlierFinding, audit: &Audit, earlier: &Earlier, world: &World) -> Fate {
    let Identity {
        rule,
        cluster,
        namespace,
        ..
    } = &entry.identity;
    let Some(check) = audit.checks.iter().find(|check| check.rule.id == rule) else {
        return Fate::OutOfScope;
    };
    let mut clusters = world.clusters.iter();
    let Some(now) = clusters.find(|now| earlier.is_same_cluster(cluster, &now.name, world)) else {
        // A dump that cannot be opened does not even give its cluster's name.
        return if audit.problems.is_empty() {
            Fate::OutOfScope
        } else {
            Fate::Unseen
        };
    };
    let is_skipped = check
        .cells
        .iter()
        .any(|cell| *cell.scope == *now.name && !cell.missing.is_empty());
    let has_run_problem = audit
        .problems
        .iter()
        .any(|problem| problem.cluster.is_none());
    if !audit.has_read(&now.name) || is_skipped || has_run_problem {
        Fate::Unseen
    } else if now.in_scope(namespace) {
        Fate::Resolved
    } else {
        Fate::OutOfScope
    }
}
