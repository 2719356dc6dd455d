//! The findings of an earlier report, and which of them a finding of this run is.

use crate::model::{Finding, Footprint, Identity, World};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// The cluster into which plain files pool. The name says nothing of which cluster they are from.
pub const POOLED: &str = "files";

/// One finding of an earlier report.
#[derive(Clone)]
pub struct EarlierFinding {
    pub identity: Identity,
    pub uid: Option<String>,
    pub footprint: Footprint,
    /// It was listed under `accepted`.
    pub was_accepted: bool,
    /// `namespace/name` of the shoot that it concerns.
    pub shoot: Option<String>,
    /// As the report has it, to be carried over. Text takes a fraction of a tree's memory.
    pub text: Box<str>,
}

impl EarlierFinding {
    pub fn entry(&self) -> Map<String, Value> {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// `Kind namespace/name`.
    pub fn title(&self) -> String {
        let Identity {
            kind,
            namespace,
            name,
            ..
        } = &self.identity;
        let slash = if namespace.is_empty() { "" } else { "/" };
        format!("{kind} {namespace}{slash}{name}")
    }
}

/// An earlier report.
#[derive(Default)]
pub struct Earlier {
    /// By identity in any cluster.
    findings: BTreeMap<Identity, Vec<EarlierFinding>>,
    /// A lone dump is named by its path, which is another one next time.
    is_of_one_dump: bool,
}

impl Earlier {
    pub fn new(
        findings: impl IntoIterator<Item = EarlierFinding>,
        is_of_one_dump: bool,
    ) -> Earlier {
        let mut earlier = Earlier {
            findings: BTreeMap::new(),
            is_of_one_dump,
        };
        for finding in findings {
            earlier
                .findings
                .entry(finding.identity.clone().in_any_cluster())
                .or_insert_with(|| Vec::with_capacity(1))
                .push(finding);
        }
        earlier
    }

    pub fn findings(&self) -> impl Iterator<Item = &EarlierFinding> {
        self.findings.values().flatten()
    }

    /// The entries that are of this finding's rule and object.
    pub fn of<'e>(&'e self, finding: &Finding, world: &World) -> Vec<&'e EarlierFinding> {
        if self.findings.is_empty() {
            return Vec::new();
        }
        let object = &finding.object;
        let is_of_object = |entry: &&EarlierFinding| {
            let cluster = &entry.identity.cluster;
            if *cluster == *object.cluster && cluster != POOLED {
                return true;
            }
            let uids_differ =
                entry.uid.is_some() && object.uid.is_some() && entry.uid != object.uid;
            self.is_same_cluster(cluster, &object.cluster, world) && !uids_differ
        };
        let entries = self.findings.get(&finding.identity().in_any_cluster());
        entries.into_iter().flatten().filter(is_of_object).collect()
    }

    /// Whether the cluster that the report called `then` may be the one that is called `now`.
    pub fn is_same_cluster(&self, then: &str, now: &str, world: &World) -> bool {
        then == now || (self.is_of_one_dump && is_nameless(world))
    }
}

/// There is one cluster, and neither a label nor a context names it.
fn is_nameless(world: &World) -> bool {
    let [only] = &world.clusters[..] else {
        return false;
    };
    &*only.name == POOLED || only.sources.iter().any(|source| source.place == *only.name)
}
