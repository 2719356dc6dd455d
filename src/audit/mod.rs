//! Selects rules, runs them, accepts known findings, and reaches the verdicts and the exit status. No I/O.

mod accept;
mod evidence;
mod run;
mod selection;

pub use accept::{Baseline, Fingerprint};
pub use evidence::secrets_wanted;
pub use selection::{Selection, check_strategy};

use crate::families::Rule;
use crate::families::gardener::preflight::Batch;
use crate::model::{Finding, Kind, Problem, Severity, World};
use serde::Serialize;

#[derive(Clone, Default)]
pub struct Options {
    pub selection: Selection,
    /// Set for `preflight`.
    pub batch: Option<Batch>,
    pub baseline: Baseline,
    /// `namespace/name`. Of all shoots, judge only this one.
    pub focus: Option<String>,
    /// With none, no finding fails the run.
    pub fail_on: Option<Severity>,
    pub strict: bool,
    pub allow_empty: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Failed,
    Skipped,
    Passed,
    NotApplicable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Go,
    NoGo,
    Unknown,
}

/// What one rule made of one cluster or, in `preflight`, one shoot.
#[derive(Clone)]
pub struct SubjectResult {
    pub scope: String,
    pub subjects: usize,
    /// The gravest finding that was not accepted.
    pub worst: Option<Severity>,
    pub gaps: Vec<String>,
}

#[derive(Clone)]
pub struct RuleResult {
    pub rule: &'static Rule,
    pub cells: Vec<SubjectResult>,
}

#[derive(Clone)]
pub struct ShootVerdict {
    pub namespace: String,
    pub name: String,
    pub destination: Option<String>,
    pub verdict: Verdict,
    pub errors: Vec<&'static str>,
    pub warnings: Vec<&'static str>,
    pub skipped: Vec<&'static str>,
}

#[derive(Clone)]
pub struct Accepted {
    pub finding: Finding,
    /// The annotation's reason. A baseline gives none.
    pub reason: Option<String>,
}

#[derive(Clone)]
pub struct Audit {
    /// The worst first.
    pub findings: Vec<Finding>,
    pub accepted: Vec<Accepted>,
    pub checks: Vec<RuleResult>,
    pub shoots: Option<Vec<ShootVerdict>>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

pub fn audit(world: &World, options: &Options) -> Audit {
    let mut audit = run::run(world, options);
    evidence::weigh(world, options, &mut audit);
    audit
        .findings
        .sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    audit
}

impl Audit {
    pub fn is_preflight(&self) -> bool {
        self.shoots.is_some()
    }

    pub fn exit_status(&self, options: &Options) -> u8 {
        let undecided = self
            .shoots
            .iter()
            .flatten()
            .any(|shoot| shoot.verdict == Verdict::Unknown);
        let skipped = self
            .checks
            .iter()
            .flat_map(|check| &check.cells)
            .any(|cell| cell.status() == Status::Skipped);
        if !self.problems.is_empty() || undecided || (options.strict && skipped) {
            return 2;
        }
        u8::from(
            self.findings
                .iter()
                .any(|finding| options.fails_on(finding.severity)),
        )
    }
}

impl Options {
    pub fn judges(&self, shoot: &crate::families::gardener::Shoot) -> bool {
        shoot.in_scope()
            && self
                .focus
                .as_ref()
                .is_none_or(|focus| *focus == shoot.title())
    }

    pub fn fails_on(&self, severity: Severity) -> bool {
        self.fail_on.is_some_and(|least| severity >= least)
    }

    /// The kinds to read from a cluster. From files, [`Options::kinds_in_files`].
    pub fn kinds(&self) -> crate::model::Kinds {
        self.selection
            .rules
            .iter()
            .flat_map(|rule| rule.reads())
            .collect()
    }

    /// Every subject is read too, so that "nothing to audit" does not depend on the choice of rules.
    pub fn kinds_in_files(&self) -> crate::model::Kinds {
        let identity = [Kind::OpenShiftInfrastructure, Kind::ClusterVersion];
        Kind::ALL
            .iter()
            .copied()
            .filter(|kind| kind.info().subject)
            .chain(identity)
            .chain(self.kinds())
            .collect()
    }
}

impl SubjectResult {
    pub fn status(&self) -> Status {
        match self {
            SubjectResult { worst: Some(_), .. } => Status::Failed,
            SubjectResult { gaps, .. } if !gaps.is_empty() => Status::Skipped,
            SubjectResult { subjects: 0, .. } => Status::NotApplicable,
            _ => Status::Passed,
        }
    }
}

impl RuleResult {
    pub fn status(&self) -> Status {
        self.cells
            .iter()
            .map(SubjectResult::status)
            .min_by_key(|status| *status as u8)
            .unwrap_or(Status::NotApplicable)
    }

    /// Each piece of missing evidence, with the clusters or shoots that lack it.
    pub fn gaps(&self) -> Vec<(&str, Vec<&str>)> {
        let mut gaps: std::collections::BTreeMap<&str, Vec<&str>> = Default::default();
        for cell in &self.cells {
            cell.gaps
                .iter()
                .for_each(|gap| gaps.entry(gap).or_default().push(&cell.scope));
        }
        gaps.into_iter().collect()
    }
}

impl Accepted {
    pub fn why(&self) -> &str {
        self.reason.as_deref().unwrap_or("in the baseline")
    }
}

impl ShootVerdict {
    pub fn title(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Go => "go",
            Verdict::NoGo => "no-go",
            Verdict::Unknown => "unknown",
        }
    }
}
