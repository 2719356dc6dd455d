//! A plan for code scanning: the audit's log, and a result for each effect and refusal, at the
//! line of the change that brings it.

use super::words;
use crate::change::{Entry, Outcome, Plan, Planned};
use crate::model::{Action, Identity, Json, Path};
use crate::report::Report;
use crate::report::machines::when_in_words;
use crate::report::remarks::{RESULTS, Remark, Topics};
use crate::report::sarif as audit;
use serde_json::Value;
use std::collections::BTreeSet;

const TOPICS: Topics = Topics {
    command: "plan",
    rules: &[
        ("replace", "Machines are replaced"),
        ("delete", "Machines are deleted"),
        ("create", "Machines are created"),
        ("update", "Machines are updated in place"),
        ("ignore", "The edit never reaches the machines that exist"),
        ("unknown", "The effect on machines is not known"),
        ("refused", "Validation or admission turns the change down"),
    ],
    help: "Run kubectl drift plan on the change to see all that it sets off.",
};

pub fn log(plan: &Plan, report: &Report) -> Value {
    let mut log = audit::log(report);
    soften_restatements(plan, &mut log);
    let brought = plan
        .effects
        .iter()
        .filter(|planned| !planned.already || planned.effect.action == Action::Unknown);
    let remarks = brought
        .map(|planned| of_effect(plan, planned))
        .chain(plan.refused().map(of_refusal));
    TOPICS.add(&mut log, report, remarks);
    log
}

/// Only the effect counts, so that accepting it leaves no error behind.
fn soften_restatements(plan: &Plan, log: &mut Value) {
    let ids: BTreeSet<String> = plan.restatements.iter().map(Identity::id).collect();
    let Some(Value::Array(results)) = Path::from(RESULTS).get_mut(log) else {
        return;
    };
    for result in results {
        if ids.contains(result["partialFingerprints"].text(r#"["kubectlDrift/v1"]"#)) {
            result["level"] = "note".into();
        }
    }
}

fn of_effect<'p>(plan: &'p Plan, planned: &'p Planned) -> Remark<'p> {
    let effect = &planned.effect;
    let when = effect.when.map(|when| format!(", {}", when_in_words(when)));
    let word = words::action(effect.action);
    // A Machine is in no pull request, but the template that replaces it is.
    let near = plan.changes.iter().filter(|entry| {
        let is_taken = !matches!(entry.outcome, Outcome::Unchanged | Outcome::Refused);
        is_taken && entry.source.is_some() && entry.object.cluster == effect.object.cluster
    });
    let nearest = near.min_by_key(|entry| {
        let (own, theirs) = (&entry.object, &effect.object);
        let is_cause = entry.differences.iter().any(|edit| {
            let last = edit.path.0.last();
            effect.because.iter().any(|path| path.0.last() == last)
        });
        [own != theirs, own.namespace != theirs.namespace, !is_cause]
    });
    Remark {
        word,
        fails: plan.status_of(planned) > 0,
        text: format!(
            "{}: {word}{}. {}",
            words::subject(effect),
            when.unwrap_or_default(),
            words::summary(effect)
        ),
        about: &effect.object,
        pool: effect.pool.as_deref(),
        at: nearest.map_or(&effect.object, |entry| &entry.object),
    }
}

fn of_refusal(entry: &Entry) -> Remark<'_> {
    let reason = entry.reason.as_deref().unwrap_or_default();
    Remark {
        word: "refused",
        fails: true,
        text: format!("{} is refused: {reason}", entry.object.title()),
        about: &entry.object,
        pool: None,
        at: &entry.object,
    }
}
