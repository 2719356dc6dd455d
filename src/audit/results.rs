//! What an audit comes to.

use super::earlier::EarlierFinding;
use super::options::Options;
use crate::families::{RuleInfo, ShootVerdict, Verdict};
use crate::model::{Finding, Key, Missing, Overview, Problem, Severity, Subject};
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// What a rule came to. Over several subjects, the first of these that any has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Failed,
    Skipped,
    Passed,
    NotApplicable,
}

impl Status {
    /// Whether the rule came to an answer.
    pub fn is_decided(self) -> bool {
        matches!(self, Status::Passed | Status::Failed)
    }
}

/// What one rule made of one cluster or, in `preflight`, one shoot.
#[derive(Clone)]
pub struct SubjectResult {
    /// The cluster's name, or the shoot's `namespace/name`.
    pub scope: String,
    pub subjects: usize,
    /// The gravest finding that was not accepted.
    pub worst: Option<Severity>,
    pub missing: Vec<Missing>,
}

/// What one rule made of everything.
#[derive(Clone)]
pub struct RuleResult {
    pub rule: &'static RuleInfo,
    pub by_subject: Vec<SubjectResult>,
    /// The clusters and shoots for which it lacked evidence.
    pub undecided: HashSet<Subject>,
}

/// Who knew of a finding already.
#[derive(Clone)]
pub enum Acceptance {
    /// With the reason that it gives.
    Annotation(String),
    Baseline {
        has_other_values: bool,
    },
}

/// A finding that neither fails the run nor is fixed.
#[derive(Clone)]
pub struct Accepted {
    pub finding: Finding,
    pub by: Acceptance,
}

/// How a finding stands to the last run's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    New,
    Changed,
    /// It has changed only in being less severe.
    Milder,
    Same,
}

impl Novelty {
    /// Whether someone who read the last report has reason to read on.
    pub fn is_news(self) -> bool {
        matches!(self, Novelty::New | Novelty::Changed)
    }
}

/// This run against the last.
#[derive(Clone)]
pub struct Since {
    pub(super) states: HashMap<(&'static str, Key), Novelty>,
    pub resolved: Vec<EarlierFinding>,
    /// The last run's findings that this one could not look at. They are carried over as the same.
    pub unseen: Vec<EarlierFinding>,
}

/// The whole result.
#[derive(Clone, Default)]
pub struct Audit {
    /// The worst first.
    pub findings: Vec<Finding>,
    pub accepted: Vec<Accepted>,
    /// The baseline's entries for the clusters that could not be read, so that a baseline that is
    /// renewed from this run still has them.
    pub carried: Vec<EarlierFinding>,
    /// Set with `--since`.
    pub since: Option<Since>,
    pub checks: Vec<RuleResult>,
    pub shoots: Option<Vec<ShootVerdict>>,
    /// Empty unless the options ask for them.
    pub overviews: Vec<Overview>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

impl Audit {
    pub fn is_preflight(&self) -> bool {
        self.shoots.is_some()
    }

    pub fn has_judged(&self) -> bool {
        self.checks.iter().any(RuleResult::has_subjects)
    }

    /// Of every rule.
    pub fn subject_results(&self) -> impl Iterator<Item = &SubjectResult> {
        self.checks.iter().flat_map(|check| &check.by_subject)
    }

    /// With those that are accepted.
    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        let accepted = self.accepted.iter().map(|accepted| &accepted.finding);
        self.findings.iter().chain(accepted)
    }

    /// Whether the run has no answer to stand on, whatever it found.
    pub fn is_undecided(&self, options: &Options) -> bool {
        let is_unknown = self
            .shoots
            .iter()
            .flatten()
            .any(|shoot| shoot.verdict == Verdict::Unknown);
        let is_skipped = self
            .subject_results()
            .any(|result| result.status() == Status::Skipped);
        !self.problems.is_empty() || is_unknown || (options.strict && is_skipped)
    }

    pub fn exit_status(&self, options: &Options) -> u8 {
        if self.is_undecided(options) {
            return 2;
        }
        u8::from(
            self.findings
                .iter()
                .any(|finding| self.is_failing(finding, options)),
        )
    }

    /// With `--since`, what has become of the finding.
    pub fn novelty(&self, finding: &Finding) -> Option<Novelty> {
        self.since
            .as_ref()?
            .states
            .get(&(finding.rule, finding.object.key()))
            .copied()
    }

    /// Whether the last run had the finding, and no less grave.
    pub fn is_old(&self, finding: &Finding) -> bool {
        self.novelty(finding)
            .is_some_and(|novelty| !novelty.is_news())
    }

    /// The last run's findings that this one could not look at.
    pub fn unseen(&self) -> &[EarlierFinding] {
        self.since.as_ref().map_or(&[], |since| &since.unseen)
    }

    /// Whether the finding fails the run. With `--since` only news does, but a no-go always.
    pub fn is_failing(&self, finding: &Finding, options: &Options) -> bool {
        let is_no_go = self.is_preflight() && finding.severity == Severity::Error;
        options.fails_on(finding.severity) && (is_no_go || !self.is_old(finding))
    }

    /// Whether all that the rules needed of the cluster could be read.
    pub fn has_read(&self, cluster: &str) -> bool {
        !self
            .problems
            .iter()
            .any(|problem| problem.cluster.as_deref() == Some(cluster))
    }
}

impl SubjectResult {
    pub fn status(&self) -> Status {
        if self.worst.is_some() {
            Status::Failed
        } else if !self.missing.is_empty() {
            Status::Skipped
        } else if self.subjects == 0 {
            Status::NotApplicable
        } else {
            Status::Passed
        }
    }
}

impl RuleResult {
    pub fn has_subjects(&self) -> bool {
        self.by_subject.iter().any(|result| result.subjects > 0)
    }

    /// How many it judged.
    pub fn subjects(&self) -> usize {
        self.by_subject.iter().map(|result| result.subjects).sum()
    }

    /// The evidence that it lacked, for any subject.
    pub fn missing(&self) -> impl Iterator<Item = &Missing> {
        self.by_subject.iter().flat_map(|result| &result.missing)
    }

    pub fn lacks_evidence(&self) -> bool {
        self.missing().next().is_some()
    }

    pub fn status(&self) -> Status {
        self.by_subject
            .iter()
            .map(SubjectResult::status)
            .min()
            .unwrap_or(Status::NotApplicable)
    }
}

impl Accepted {
    pub fn why(&self) -> &str {
        match &self.by {
            Acceptance::Annotation(reason) => reason,
            Acceptance::Baseline {
                has_other_values: false,
            } => "in the baseline",
            Acceptance::Baseline {
                has_other_values: true,
            } => "in the baseline, but with other values",
        }
    }
}
