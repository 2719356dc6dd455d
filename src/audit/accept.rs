//! Findings that someone already knows of: from a baseline report, or by an annotation on the object.

use super::Accepted;
use super::selection::is_named;
use crate::families::Rule;
use crate::model::{Finding, Severity};
use std::collections::{BTreeMap, BTreeSet};

const IGNORE: &str = "kubectl-drift/ignore";

/// What makes a finding the same one in another run. Files, lines and values play no part.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub rule: String,
    /// The cluster, group, kind, namespace and name.
    pub object: [String; 5],
    pub paths: BTreeSet<String>,
}

impl Fingerprint {
    /// A lone dump is named by its path, which is another one next time.
    pub fn in_any_cluster(&self) -> Fingerprint {
        let mut copy = self.clone();
        copy.object[0].clear();
        copy
    }

    pub fn of(finding: &Finding) -> Fingerprint {
        let object = &finding.object;
        Fingerprint {
            rule: finding.rule.to_owned(),
            object: [
                &*object.cluster,
                object.kind.info().group,
                object.kind.name(),
                &object.namespace,
                &object.name,
            ]
            .map(str::to_owned),
            paths: finding
                .differences
                .iter()
                .map(|difference| difference.path.to_string())
                .collect(),
        }
    }
}

pub type Baseline = BTreeMap<Fingerprint, Severity>;

/// Gives the finding back if it is not accepted.
pub fn accept(
    finding: Finding,
    rule: &Rule,
    baseline: &Baseline,
    is_nameless: bool,
    notes: &mut Vec<String>,
) -> Result<Accepted, Box<Finding>> {
    if let Some(annotation) = finding.object.annotation(IGNORE) {
        let (names, reason) = annotation.split_once(':').unwrap_or((&annotation, ""));
        match (
            names.split(',').any(|name| is_named(rule, name.trim())),
            reason.trim(),
        ) {
            (true, "") => notes.push(format!(
                "{}: {IGNORE} gives no reason, so it accepts nothing (write \"RULE: reason\")",
                finding.object.title()
            )),
            (true, reason) => {
                return Ok(Accepted {
                    reason: Some(reason.to_owned()),
                    finding,
                });
            }
            (false, _) => {}
        }
    }
    let own = Fingerprint::of(&finding);
    let known = baseline
        .get(&own)
        .or_else(|| baseline.get(&own.in_any_cluster()).filter(|_| is_nameless));
    match known.is_some_and(|known| *known >= finding.severity) {
        true => Ok(Accepted {
            finding,
            reason: None,
        }),
        false => Err(Box::new(finding)),
    }
}
