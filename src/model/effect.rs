//! What a controller does to machines, given a state.

use super::known::Missing;
use super::object::Obj;
use super::path::Path;
use super::view::View;
use serde::Serialize;

/// What happens to the machines.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Replace,
    Delete,
    Create,
    /// In place
    Update,
    /// The edit never reaches the machines that exist
    Ignore,
    /// Evidence is missing, or the controller is not modelled
    Unknown,
}

impl Action {
    /// Whether the machines go, with successors or without.
    pub fn is_removal(self) -> bool {
        matches!(self, Action::Replace | Action::Delete)
    }
}

/// When it happens.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    Now,
    /// When someone deletes the machine.
    OnDelete,
    OnActivation,
    /// At the next reconcile, which this change does not start.
    OnReconcile,
    OnMaintenance,
    OnWakeUp,
    OnMove,
    /// It is due, but something blocks it.
    Stalled,
}

/// How many machines. The bounds differ where an autoscaler's choice is not in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub least: u64,
    pub most: u64,
}

impl Count {
    pub const fn exactly(number: u64) -> Count {
        Count {
            least: number,
            most: number,
        }
    }

    pub fn exact(self) -> Option<u64> {
        (self.least == self.most).then_some(self.least)
    }
}

/// One thing that a controller does, or leaves undone.
#[derive(Clone, Debug)]
pub struct Effect {
    pub action: Action,
    /// None for `Ignore` and `Unknown`.
    pub when: Option<When>,
    pub object: Obj,
    /// The worker pool, where one object has several.
    pub pool: Option<String>,
    pub machines: Option<Count>,
    /// The paths that decide it.
    pub because: Vec<Path>,
    /// Who does what, in one line, without the object's own name.
    pub summary: String,
    /// Machines are drained, although they stay.
    pub drains: bool,
    /// The change starts it anew, even if the like was due without it.
    pub is_restarted: bool,
    /// What someone who did not mean it can do instead, as a sentence.
    pub advice: Option<&'static str>,
    /// For `Unknown`: the evidence that would settle it.
    pub missing: Option<Missing>,
}

impl Effect {
    pub fn new(action: Action, when: When, on: View, summary: impl Into<String>) -> Effect {
        Effect {
            action,
            when: Some(when),
            ..Effect::ignore(on, summary)
        }
    }

    pub fn ignore(on: View, summary: impl Into<String>) -> Effect {
        Effect {
            action: Action::Ignore,
            when: None,
            object: on.stored().clone(),
            pool: None,
            machines: None,
            because: Vec::new(),
            summary: summary.into(),
            drains: false,
            is_restarted: false,
            advice: None,
            missing: None,
        }
    }

    /// For what is not modelled.
    pub fn unknown(on: View, summary: impl Into<String>) -> Effect {
        Effect {
            action: Action::Unknown,
            ..Effect::ignore(on, summary)
        }
    }

    /// For what cannot be told from the input.
    pub fn lacking(on: View, summary: impl Into<String>, missing: Missing) -> Effect {
        Effect {
            missing: Some(missing),
            ..Effect::unknown(on, summary)
        }
    }

    pub fn machines(self, count: Count) -> Effect {
        Effect {
            machines: Some(count),
            ..self
        }
    }

    pub fn because(mut self, paths: impl IntoIterator<Item = Path>) -> Effect {
        self.because.extend(paths);
        self.because.sort_by_cached_key(Path::to_string);
        self.because.dedup();
        self
    }

    pub fn is_on(&self, view: View) -> bool {
        self.object == *view.stored()
    }
}
