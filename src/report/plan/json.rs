//! The JSON report of `plan`: that of an audit, and more.

use super::{headline, words};
use crate::change::{Entry, Merged, Outcome, Plan, Planned};
use crate::model::{Action, Edit, When};
use crate::report::Report;
use crate::report::json as audit;
use crate::report::json::findings::{Finding, Reference, finding, reference};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// The report of `kubectl drift plan`. Its `findings` are those that the change brings or alters.
/// Later releases may add fields.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "kubectl-drift plan")]
pub struct Document<'r> {
    #[serde(flatten)]
    audit: audit::Document<'r>,
    /// The answer, in a sentence or two.
    headline: String,
    /// One for each object that the change names.
    changes: Vec<Change>,
    /// All that is due once the change is in.
    effects: Vec<Effect>,
    /// The findings that the change ends.
    resolved: Vec<Finding>,
    /// What limits the plan, though it is no problem.
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Change {
    object: Reference,
    action: Outcome,
    /// Why it is refused, or what else there is to know of it.
    reason: Option<String>,
    merged: Merged,
    /// For one that is refused, what was asked.
    differences: Vec<Alteration>,
}

#[derive(Serialize, JsonSchema)]
struct Alteration {
    path: String,
    /// Null means absent, unless `hidden`.
    before: Value,
    after: Value,
    /// The values are masked, or are of a field that is never shown.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
}

#[derive(Serialize, JsonSchema)]
struct Effect {
    action: Action,
    /// Null for `ignore` and `unknown`.
    when: Option<When>,
    object: Reference,
    /// A Shoot's worker pool.
    pool: Option<String>,
    /// Null if the number is not known.
    machines: Option<u64>,
    /// The paths that decide it.
    because: Vec<String>,
    /// It was due without the change, and no sooner.
    already: bool,
    /// `--accept` names its action.
    accepted: bool,
    summary: String,
}

impl<'r> Document<'r> {
    pub fn of(plan: &Plan, report: &Report<'r>) -> Document<'r> {
        let effects = plan.effects.iter();
        Document {
            audit: audit::Document::of(report),
            headline: headline::headline(plan, report.options),
            changes: plan.changes.iter().map(change).collect(),
            effects: effects.map(|planned| effect(plan, planned)).collect(),
            resolved: plan.resolved.iter().map(finding).collect(),
            notes: plan.audit.notes.clone(),
        }
    }
}

fn change(entry: &Entry) -> Change {
    let alteration = |edit: &Edit| Alteration {
        path: edit.path.to_string(),
        before: edit.before.clone(),
        after: edit.after.clone(),
        hidden: edit.is_hidden,
    };
    Change {
        object: reference(&entry.object),
        action: entry.outcome,
        reason: entry.reason.clone(),
        merged: entry.merged,
        differences: entry.differences.iter().map(alteration).collect(),
    }
}

fn effect(plan: &Plan, Planned { effect, already }: &Planned) -> Effect {
    Effect {
        action: effect.action,
        when: effect.when,
        object: reference(&effect.object),
        pool: effect.pool.clone(),
        machines: effect.machines.and_then(|count| count.exact()),
        because: effect.because.iter().map(ToString::to_string).collect(),
        already: *already,
        accepted: plan.accepted.contains(&effect.action),
        summary: words::summary(effect),
    }
}

pub fn schema() -> schemars::Schema {
    audit::schema_of::<Document>()
}
