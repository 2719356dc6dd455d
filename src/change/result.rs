//! What a plan comes to.

use crate::audit::{Audit, Options};
use crate::model::{Action, Edit, Effect, Finding, Identity, Obj, Origin, World};
use serde::Serialize;
use std::collections::BTreeSet;

/// What a change does to one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Create,
    Update,
    Delete,
    Unchanged,
    /// Validation or admission would turn it down.
    Refused,
}

/// Who worked out the changed object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Merged {
    /// In a dry run.
    ByServer,
    /// A server's webhooks check more.
    Locally,
}

/// One object that the change names.
pub struct Entry {
    /// Its origin is the change's file, if there is one.
    pub object: Obj,
    /// The change's file.
    pub source: Option<Origin>,
    pub outcome: Outcome,
    pub reason: Option<String>,
    /// For one that is refused, what was asked.
    pub differences: Vec<Edit>,
    pub merged: Merged,
}

/// An effect that is due once the change is in.
#[derive(Clone)]
pub struct Planned {
    pub effect: Effect,
    /// It was due without the change, and no sooner.
    pub already: bool,
}

/// The whole result.
pub struct Plan {
    /// With the change in it.
    pub world: World,
    /// Of that world, with only the findings that the change brings or alters.
    pub audit: Audit,
    pub changes: Vec<Entry>,
    pub effects: Vec<Planned>,
    pub resolved: Vec<Finding>,
    /// The findings that only say what an effect says.
    pub restatements: BTreeSet<Identity>,
    /// The actions that are meant.
    pub accepted: Vec<Action>,
    /// False if the change could not be used, so that nothing was worked out.
    pub is_made: bool,
}

impl Plan {
    /// The exit status that one effect leads to.
    pub fn status_of(&self, planned: &Planned) -> u8 {
        match planned.effect.action {
            action if self.accepted.contains(&action) => 0,
            Action::Unknown => 2,
            Action::Replace | Action::Delete if !planned.already => 1,
            _ => 0,
        }
    }

    pub fn is_restatement(&self, finding: &Finding) -> bool {
        self.restatements.contains(&finding.identity())
    }

    pub fn fails_for(&self, finding: &Finding, options: &Options) -> bool {
        options.fails_on(finding.severity) && !self.is_restatement(finding)
    }

    pub fn refused(&self) -> impl Iterator<Item = &Entry> {
        let entries = self.changes.iter();
        entries.filter(|entry| entry.outcome == Outcome::Refused)
    }

    pub fn exit_status(&self, options: &Options) -> u8 {
        if self.audit.is_undecided(options) {
            return 2;
        }
        let mut findings = self.audit.findings.iter();
        let fails = self.refused().next().is_some()
            || findings.any(|finding| self.fails_for(finding, options));
        let of_effects = self.effects.iter().map(|planned| self.status_of(planned));
        of_effects.fold(u8::from(fails), u8::max)
    }
}
