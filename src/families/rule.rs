//! A rule: what is said of it, and the causes that it tests.

use crate::model::{Fault, Kind, Known, Missing, Seen, View};

/// What a family calls its rules on: a control plane, a pool, a shoot. The trait only lets a
/// constant name a type that borrows from the world: `impl Unit for Pool<'static>`.
pub trait Unit: 'static {
    /// The type itself, borrowing for `'w`.
    type Of<'w>;
}

/// A rule on one kind of unit.
pub struct Rule<U: Unit> {
    pub info: RuleInfo,
    /// How many things it judges in the unit. With none it does not apply, and no cause is tested.
    pub subjects: for<'w> fn(&U::Of<'w>) -> Known<usize>,
    /// Any fault fails the rule. Otherwise any missing evidence skips it, and only then it passes.
    pub causes: &'static [Cause<U>],
}

/// One way in which a rule can fail.
pub struct Cause<U: Unit> {
    /// Stored in baselines, so it never changes.
    pub id: &'static str,
    pub test: for<'w> fn(&U::Of<'w>) -> Known<Faults>,
}

/// What reports, selection and reading need to know of a rule.
pub struct RuleInfo {
    /// `family/what-is-wrong`.
    pub id: &'static str,
    pub run_by: RunBy,
    /// The kinds that it judges. If one cannot be read, the rule cannot pass.
    pub subjects: &'static [Kind],
    /// The other kinds that it reads.
    pub evidence: &'static [Kind],
    /// What `expected` and `actual` are, as column headings.
    pub sides: [&'static str; 2],
    pub strategies: &'static [&'static str],
    pub explanation: Explanation,
}

/// The commands that run a rule. `plan` and `diff` also run what `audit` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunBy {
    Audit,
    Preflight,
    AuditAndPreflight,
    Diff,
}

/// Written once, for `explain`, the docs and the reports. Findings fall back on the consequence
/// and the remedy.
pub struct Explanation {
    pub title: &'static str,
    pub cause: &'static str,
    pub consequence: &'static str,
    pub remedy: &'static str,
}

/// The headings for a rule whose two sides need no better names.
pub const PLAIN_SIDES: [&str; 2] = ["expected", "actual"];

impl RuleInfo {
    pub fn family(&self) -> &'static str {
        self.id.split('/').next().unwrap_or(self.id)
    }

    pub fn reads(&self) -> impl Iterator<Item = Kind> {
        self.subjects.iter().chain(self.evidence).copied()
    }
}

/// What a cause found, and what it could not judge. Collect it from one answer for each machine,
/// so that a machine that is unknown hides no fault of another.
#[must_use]
pub struct Faults {
    pub(super) found: Vec<Fault>,
    pub(super) lacking: Vec<Missing>,
}

impl Faults {
    /// All was seen, and nothing is wrong.
    pub fn none() -> Faults {
        Faults {
            found: Vec::new(),
            lacking: Vec::new(),
        }
    }

    /// The fault if the condition holds.
    pub fn when(condition: bool, fault: impl FnOnce() -> Fault) -> Faults {
        condition.then(fault).into()
    }

    /// Judges each object that is there. If some are hidden, the rule cannot pass.
    pub fn of_each<'w, F: Into<Faults>>(
        seen: Seen<'w>,
        judge: impl FnMut(View<'w>) -> Known<F>,
    ) -> Faults {
        let (views, hidden) = seen.split();
        views
            .into_iter()
            .map(judge)
            .collect::<Faults>()
            .lacking(hidden)
    }

    pub fn lacking(mut self, missing: impl IntoIterator<Item = Missing>) -> Faults {
        self.lacking.extend(missing);
        self
    }

    pub fn add(&mut self, more: impl Into<Faults>) {
        let more = more.into();
        self.found.extend(more.found);
        self.lacking.extend(more.lacking);
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Faults {
        Faults {
            found: vec![fault],
            lacking: Vec::new(),
        }
    }
}

impl From<Option<Fault>> for Faults {
    fn from(fault: Option<Fault>) -> Faults {
        fault.map_or_else(Faults::none, Faults::from)
    }
}

impl<F: Into<Faults>> From<Known<F>> for Faults {
    fn from(answer: Known<F>) -> Faults {
        answer.map_or_else(|missing| Faults::none().lacking([missing]), Into::into)
    }
}

impl<F: Into<Faults>> FromIterator<F> for Faults {
    fn from_iter<I: IntoIterator<Item = F>>(answers: I) -> Faults {
        let mut all = Faults::none();
        answers.into_iter().for_each(|answer| all.add(answer));
        all
    }
}
