//! How many machines some effects reach, and when, as `audit`, `plan` and `fix` say it.

use crate::families::common::machine_api::{self, MACHINE};
use crate::model::{Count, Effect, Obj, View, When};

/// Whether it is known to be a control-plane Machine.
pub fn is_master(object: &Obj) -> bool {
    object.kind == MACHINE && machine_api::is_master(View::of(object)) == Ok(true)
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

/// The machines of several effects together.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    least: u64,
    most: u64,
    /// An effect does not know its number.
    is_open: bool,
    /// An effect is on something else than a master.
    has_others: bool,
}

impl Tally {
    pub fn of<'p>(effects: impl IntoIterator<Item = &'p Effect>) -> Tally {
        let mut tally = Tally::default();
        for effect in effects {
            let count = effect.machines;
            let Count { least, most } = count.unwrap_or(Count::exactly(0));
            tally.least = tally.least.saturating_add(least);
            tally.most = tally.most.saturating_add(most);
            tally.is_open |= count.is_none();
            tally.has_others = tally.has_others || !is_master(&effect.object);
        }
        tally
    }

    pub fn exact(self) -> Option<u64> {
        (self.least == self.most && !self.is_open).then_some(self.least)
    }

    pub fn are_masters(self) -> bool {
        !self.has_others
    }

    /// "1 master", "2 to 4 machines".
    pub fn with_noun(self) -> String {
        let noun = if self.are_masters() {
            "master"
        } else {
            "machine"
        };
        let ending = if self.exact() == Some(1) { "" } else { "s" };
        format!("{self} {noun}{ending}")
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Tally {
            least,
            most,
            is_open,
            ..
        } = *self;
        match least {
            0 if is_open => f.write_str("some"),
            _ if is_open => write!(f, "{least} or more"),
            _ if least == most => write!(f, "{least}"),
            _ => write!(f, "{least} to {most}"),
        }
    }
}
