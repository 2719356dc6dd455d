//! The one answer to "is this the same finding?", for baselines, `--since`, `plan` and `diff`.

use super::finding::{Finding, Severity};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// What makes a finding the same one in another run. Files, lines and values play no part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity {
    pub rule: String,
    pub group: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub cluster: String,
}

impl Identity {
    /// The same from run to run, and from release to release.
    pub fn id(&self) -> String {
        let object = [
            &self.cluster,
            &self.group,
            &self.kind,
            &self.namespace,
            &self.name,
        ];
        let text = serde_json::json!([self.rule, object]).to_string();
        let digest = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, text.as_bytes());
        digest.as_ref()[..16]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }

    /// For comparing findings of clusters that are paired in some other way than by name.
    pub fn in_any_cluster(self) -> Identity {
        Identity {
            cluster: String::new(),
            ..self
        }
    }
}

/// What a finding says, less its words.
#[derive(Clone, Debug, PartialEq)]
pub struct Footprint {
    pub severity: Severity,
    /// Sorted. An earlier release recorded none.
    pub causes: Option<Vec<String>>,
    /// The expected and the actual value, sorted by path.
    pub values: Vec<(String, [Value; 2])>,
}

/// How a finding stands to an earlier one of the same identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alteration {
    Same,
    /// It is less severe, and otherwise the same. That fails no run.
    Milder,
    Changed,
}

impl Footprint {
    /// A baseline may hold tens of thousands, and a map of one entry takes the room of eleven.
    pub fn new(
        severity: Severity,
        causes: Option<BTreeSet<String>>,
        values: BTreeMap<String, [Value; 2]>,
    ) -> Footprint {
        let (mut causes, mut values) = (causes.map(Vec::from_iter), Vec::from_iter(values));
        causes.iter_mut().for_each(Vec::shrink_to_fit);
        values.shrink_to_fit();
        Footprint {
            severity,
            causes,
            values,
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(path, _)| path.as_str())
    }

    pub fn since(&self, earlier: &Footprint) -> Alteration {
        let causes_differ =
            self.causes.is_some() && earlier.causes.is_some() && self.causes != earlier.causes;
        if causes_differ || self.values != earlier.values || self.severity > earlier.severity {
            Alteration::Changed
        } else if self.severity < earlier.severity {
            Alteration::Milder
        } else {
            Alteration::Same
        }
    }
}

impl Finding {
    pub fn identity(&self) -> Identity {
        let object = &self.object;
        Identity {
            rule: self.rule.to_owned(),
            group: object.kind.info().group.to_owned(),
            kind: object.kind.name().to_owned(),
            namespace: object.namespace.clone(),
            name: object.name.clone(),
            cluster: object.cluster.to_string(),
        }
    }

    pub fn footprint(&self) -> Footprint {
        let values = self.differences.iter().map(|difference| {
            (
                difference.path.to_string(),
                [difference.expected.clone(), difference.actual.clone()],
            )
        });
        let causes = self.causes.iter().map(|cause| (*cause).to_owned());
        Footprint::new(self.severity, Some(causes.collect()), values.collect())
    }
}
