//! `--since`: which findings are news, and which of the last run's are gone.

use super::earlier::{Earlier, EarlierFinding};
use super::results::{Audit, Novelty, RuleResult, Since};
use crate::model::printable::count;
use crate::model::{Alteration, Cluster, Finding, Identity, Subject, World};
use std::collections::{BTreeSet, HashMap, HashSet};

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
    let reach = Reach::of(audit, earlier, world);
    let mut left_out = 0;
    for entry in earlier.findings() {
        if entry.was_accepted || found.contains(&entry.identity) {
            continue;
        }
        match reach.fate(entry) {
            Fate::Resolved => since.resolved.push(entry.clone()),
            Fate::Unseen => since.unseen.push(entry.clone()),
            Fate::OutOfScope => left_out += 1,
        }
    }
    if left_out > 0 {
        let findings = count(left_out, "finding");
        audit.notes.push(format!(
            "--since: left out {findings} of clusters, namespaces, shoots or rules that this run \
             did not cover"
        ));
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

/// What this run looked at.
struct Reach<'r> {
    earlier: &'r Earlier,
    world: &'r World,
    doubts: HashMap<&'r str, Doubts<'r>>,
    /// In `preflight`, the shoots that were judged.
    batch: Option<HashSet<String>>,
    /// `None` stands for a problem that is of no one cluster.
    unread: HashSet<Option<&'r str>>,
}

/// Where one rule lacked evidence.
#[derive(Default)]
struct Doubts<'r> {
    clusters: HashSet<&'r str>,
    shoots: HashSet<&'r str>,
}

impl<'r> Doubts<'r> {
    fn of(check: &'r RuleResult) -> Doubts<'r> {
        let mut doubts = Doubts::default();
        for subject in &check.undecided {
            match subject {
                Subject::Cluster(name) => doubts.clusters.insert(name),
                Subject::Shoot { title, .. } => doubts.shoots.insert(title),
            };
        }
        doubts
    }

    /// A shoot's objects lie in several clusters, and any of them may hide its finding.
    fn hide(&self, entry: &EarlierFinding, cluster: &str) -> bool {
        match &entry.shoot {
            Some(shoot) => self.shoots.contains(shoot.as_str()) || !self.clusters.is_empty(),
            None => self.clusters.contains(cluster) || !self.shoots.is_empty(),
        }
    }
}

impl<'r> Reach<'r> {
    fn of(audit: &'r Audit, earlier: &'r Earlier, world: &'r World) -> Reach<'r> {
        let (checks, problems) = (audit.checks.iter(), audit.problems.iter());
        let shoots = audit.shoots.as_ref();
        Reach {
            earlier,
            world,
            doubts: checks
                .map(|check| (check.rule.id, Doubts::of(check)))
                .collect(),
            batch: shoots.map(|shoots| shoots.iter().map(|shoot| shoot.title()).collect()),
            unread: problems.map(|problem| problem.cluster.as_deref()).collect(),
        }
    }

    /// Input that cannot be opened does not even give the names of its clusters and shoots.
    fn of_absent(&self) -> Fate {
        if self.unread.is_empty() {
            Fate::OutOfScope
        } else {
            Fate::Unseen
        }
    }

    fn fate(&self, entry: &EarlierFinding) -> Fate {
        let identity = &entry.identity;
        let Some(doubts) = self.doubts.get(identity.rule.as_str()) else {
            return Fate::OutOfScope;
        };
        let is_same = |now: &&Cluster| {
            self.earlier
                .is_same_cluster(&identity.cluster, &now.name, self.world)
        };
        let is_left_out = match (&self.batch, &entry.shoot) {
            (Some(batch), Some(shoot)) => !batch.contains(shoot),
            _ => false,
        };
        let Some(now) = self.world.clusters.iter().find(is_same) else {
            return self.of_absent();
        };
        if is_left_out {
            return self.of_absent();
        }
        let is_unread = self.unread.contains(&None) || self.unread.contains(&Some(&now.name));
        if is_unread || doubts.hide(entry, &now.name) {
            Fate::Unseen
        } else if now.in_scope(&identity.namespace) {
            Fate::Resolved
        } else {
            Fate::OutOfScope
        }
    }
}
