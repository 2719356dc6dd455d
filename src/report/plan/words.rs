//! The words for effects and changes that several formats share.

use crate::change::Outcome;
use crate::model::{Action, Effect, When};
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
