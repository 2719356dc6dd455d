//! The words for effects and changes that several formats share.

use crate::change::{Outcome, Planned};
use crate::model::{Action, Count, Effect, When};
use crate::report::missing;

pub fn action(action: Action) -> &'static str {
    match action {
        Action::Replace => "replace",
        Action::Delete => "delete",
        Action::Create => "create",
        Action::Update => "update",
        Action::Ignore => "ignore",
        Action::Unknown => "unknown",
    }
}

/// As in "this change replaces".
pub fn verb(action: Action) -> &'static str {
    match action {
        Action::Replace => "replaces",
        Action::Delete => "deletes",
        Action::Create => "creates",
        Action::Update => "updates",
        Action::Ignore => "ignored",
        Action::Unknown => "unknown",
    }
}

/// As the JSON report spells it.
pub fn when(when: When) -> &'static str {
    match when {
        When::Now => "now",
        When::OnDelete => "on-delete",
        When::OnActivation => "on-activation",
        When::OnReconcile => "on-reconcile",
        When::OnMaintenance => "on-maintenance",
        When::OnWakeUp => "on-wake-up",
        When::OnMove => "on-move",
        When::Stalled => "stalled",
    }
}

/// To follow "replaces 3 masters, ".
pub fn when_in_words(when: When) -> &'static str {
    match when {
        When::Now => "starting at once",
        When::OnDelete => "each when someone deletes it",
        When::OnActivation => "once the set is made Active",
        When::OnReconcile => "at the next reconcile",
        When::OnMaintenance => "in the next maintenance window",
        When::OnWakeUp => "when the shoot wakes up",
        When::OnMove => "when the control plane has moved",
        When::Stalled => "but something blocks that for now",
    }
}

pub fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Create => "create",
        Outcome::Update => "update",
        Outcome::Delete => "delete",
        Outcome::Unchanged => "unchanged",
        Outcome::Refused => "refused",
    }
}

/// With the evidence that is missing, and how to get it.
pub fn summary(effect: &Effect) -> String {
    match missing::reasons(&effect.missing).first() {
        Some(reason) => format!("{}: {reason}", effect.summary.trim_end_matches('.')),
        None => effect.summary.clone(),
    }
}

/// The object, and its pool.
pub fn subject(effect: &Effect) -> String {
    match &effect.pool {
        Some(pool) => format!("{}, pool {pool}", effect.object.title()),
        None => effect.object.title(),
    }
}

/// The machines of several effects together.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    least: u64,
    most: u64,
    /// An effect does not know its number.
    is_open: bool,
}

impl Tally {
    pub fn of<'p>(effects: impl IntoIterator<Item = &'p Planned>) -> Tally {
        let mut tally = Tally::default();
        for planned in effects {
            let count = planned.effect.machines;
            let Count { least, most } = count.unwrap_or(Count::exactly(0));
            tally.least = tally.least.saturating_add(least);
            tally.most = tally.most.saturating_add(most);
            tally.is_open |= count.is_none();
        }
        tally
    }

    pub fn exact(self) -> Option<u64> {
        (self.least == self.most && !self.is_open).then_some(self.least)
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Tally {
            least,
            most,
            is_open,
        } = *self;
        match least {
            0 if is_open => f.write_str("some"),
            _ if is_open => write!(f, "{least} or more"),
            _ if least == most => write!(f, "{least}"),
            _ => write!(f, "{least} to {most}"),
        }
    }
}
