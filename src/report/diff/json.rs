//! The JSON report of `diff`: that of an audit of NEW, and more.

use super::events::Events;
use super::headline::headline;
use crate::change::Outcome;
use crate::change::diff::{Altered, Diff, Written};
use crate::families::history::Turnover;
use crate::model::Action;
use crate::report::Report;
use crate::report::json as audit;
use crate::report::json::findings::{Finding, Reference, finding, reference};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// The report of `kubectl drift diff`. Its `findings` are NEW's that are new or altered. Only the
/// fields that rules and `plan` read are compared. Later releases may add fields.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "kubectl-drift diff")]
pub struct Document<'r> {
    #[serde(flatten)]
    audit: audit::Document<'r>,
    /// The answer, in a sentence or two.
    headline: String,
    /// How many objects both sides hold.
    compared: usize,
    /// One for each object that differs, but for the machines that came or went.
    changes: Vec<Change>,
    machines: Vec<Machine>,
    /// OLD's findings that NEW shows to be gone.
    resolved: Vec<Finding>,
    /// What limits the diff, though it is no problem.
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Change {
    /// NEW's, unless it is deleted.
    object: Reference,
    #[schemars(with = "String", extend("enum" = ["create", "update", "delete"]))]
    action: Outcome,
    differences: Vec<Alteration>,
}

#[derive(Serialize, JsonSchema)]
struct Alteration {
    /// With NEW's indexes, or OLD's for an entry that is gone.
    path: String,
    /// Null means absent.
    before: Value,
    after: Value,
    /// The program that owns the field in `managedFields`. Null if that is not known.
    manager: Option<String>,
    /// Of that manager's last write to the object, so no earlier than the edit.
    time: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Machine {
    #[schemars(with = "String", extend("enum" = ["replace", "delete", "create"]))]
    action: Action,
    /// The one that went, or else the one that came.
    object: Reference,
    /// Its successor.
    by: Option<Reference>,
    /// Its MachineSet, worker pool or AzureMachinePool.
    pool: Option<String>,
    /// The differences that explain it. Empty if none does.
    because: Vec<String>,
}

impl<'r> Document<'r> {
    pub fn of(diff: &Diff, report: &Report<'r>) -> Document<'r> {
        Document {
            audit: audit::Document::of(report),
            headline: headline(diff, &Events::of(diff)),
            compared: diff.compared,
            changes: diff.changes.iter().map(change).collect(),
            machines: diff.machines.iter().map(machine).collect(),
            resolved: diff.resolved.iter().map(finding).collect(),
            notes: diff.audit.notes.clone(),
        }
    }
}

fn change(altered: &Altered) -> Change {
    let alteration = |Written { edit, author }: &Written| Alteration {
        path: edit.path.to_string(),
        before: edit.before.clone(),
        after: edit.after.clone(),
        manager: author.as_ref().map(|author| author.manager.clone()),
        time: author
            .as_ref()
            .and_then(|author| Some(author.time?.to_string())),
    };
    Change {
        object: reference(&altered.object),
        action: altered.outcome,
        differences: altered.differences.iter().map(alteration).collect(),
    }
}

fn machine(turnover: &Turnover) -> Machine {
    Machine {
        action: turnover.action,
        object: reference(&turnover.object),
        by: turnover.by.as_deref().map(reference),
        pool: turnover.pool.clone(),
        because: turnover.because.iter().map(ToString::to_string).collect(),
    }
}

pub fn schema() -> schemars::Schema {
    audit::schema_of::<Document>()
}
