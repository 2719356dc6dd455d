//! The rules. Each family has an analysis that models its controller, and each rule is a projection of that analysis.
//! Nothing here does I/O, reads a clock or prints.

pub mod capz;
pub mod cpms;
pub mod gardener;
pub mod mapi;
mod openshift;
mod outcome;

pub use outcome::{Decided, Missing, Outcome};

use crate::model::{Cluster, Kind};

/// Every rule, in the order in which `fix` takes their findings.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    [
        mapi::RULES,
        cpms::RULES,
        gardener::RULES,
        gardener::preflight::RULES,
        capz::RULES,
    ]
    .into_iter()
    .flatten()
    .copied()
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

pub struct Rule {
    /// `family/what-is-wrong`.
    pub id: &'static str,
    /// The kinds that it judges. If one cannot be read, the rule cannot pass.
    pub subjects: &'static [Kind],
    /// The other kinds that it reads.
    pub evidence: &'static [Kind],
    /// What `expected` and `actual` are, as column headings.
    pub sides: [&'static str; 2],
    pub strategies: &'static [&'static str],
    pub check: Check,
    pub explanation: Explanation,
}

/// Written once, for `explain`, the docs and the reports. Findings fall back on the consequence and the remedy.
pub struct Explanation {
    pub title: &'static str,
    pub cause: &'static str,
    pub consequence: &'static str,
    pub remedy: &'static str,
}

/// A rule's function, by what it is called once for.
#[derive(Clone, Copy)]
pub enum Check {
    Cluster(fn(&Cluster, &mut Outcome) -> Decided),
    Manifests(fn(&mapi::Manifests, &mut Outcome) -> Decided),
    ControlPlane(fn(&cpms::ControlPlane, &mut Outcome) -> Decided),
    Pool(fn(&capz::Pool, &mut Outcome) -> Decided),
    Shoot(fn(&gardener::Shoot, &mut Outcome) -> Decided),
    /// Only `preflight` runs these.
    Move(fn(&gardener::preflight::Move, &mut Outcome) -> Decided),
}

impl Rule {
    pub fn family(&self) -> &'static str {
        self.id.split('/').next().unwrap_or(self.id)
    }

    pub fn reads(&self) -> impl Iterator<Item = Kind> {
        self.subjects.iter().chain(self.evidence).copied()
    }
}

/// The headings for a rule whose two sides need no better names.
const PLAIN_SIDES: [&str; 2] = ["expected", "actual"];
