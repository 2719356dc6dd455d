//! What a diff is given, and what it comes to.

use crate::audit::{Audit, Options};
use crate::change::result::Outcome;
use crate::families::history::Turnover;
use crate::model::{Edit, Finding, Obj, World};
use jiff::Timestamp;

/// One of the two states.
pub struct Side {
    pub world: World,
    /// The names that the command line gave to its clusters.
    pub labels: Vec<String>,
}

/// The field manager that owns a changed field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Author {
    /// A program, not a person.
    pub manager: String,
    /// Of its last write to the object, so no earlier than the edit.
    pub time: Option<Timestamp>,
}

/// One difference, and who wrote it.
pub struct Written {
    pub edit: Edit,
    pub author: Option<Author>,
}

/// An object that was created, updated or deleted.
pub struct Altered {
    /// NEW's, unless it is deleted.
    pub object: Obj,
    pub outcome: Outcome,
    pub differences: Vec<Written>,
}

/// The whole result.
pub struct Diff {
    /// Of NEW, with only the findings that are new or altered, and with both sides' problems.
    pub audit: Audit,
    pub changes: Vec<Altered>,
    pub machines: Vec<Turnover>,
    pub resolved: Vec<Finding>,
    /// How many of NEW's findings are left out, since OLD has them too.
    pub standing: usize,
    /// How many objects both sides hold.
    pub compared: usize,
    /// Some objects or values were not compared, since a side lacks or hides them.
    pub is_partial: bool,
    /// `--exit-code`: any change fails the run.
    pub fails_on_change: bool,
}

impl Diff {
    pub fn has_changes(&self) -> bool {
        !(self.changes.is_empty() && self.machines.is_empty())
    }

    pub fn exit_status(&self, options: &Options) -> u8 {
        let of_changes = u8::from(self.fails_on_change && self.has_changes());
        self.audit.exit_status(options).max(of_changes)
    }
}
