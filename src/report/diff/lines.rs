//! The words for one change or one machine, which several formats share.

use crate::change::Outcome;
use crate::change::diff::{Altered, Written};
use crate::families::history::Turnover;
use crate::model::Action;
use crate::model::printable::some_of;
use crate::report::groups::{field, shown};

/// How many objects or fields one line names. The JSON report has them all.
pub const MOST_NAMED: usize = 8;

pub fn fate(action: Action) -> &'static str {
    match action {
        Action::Replace => "replaced",
        Action::Delete => "deleted",
        _ => "created",
    }
}

pub fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Create => "created",
        Outcome::Delete => "deleted",
        _ => "updated",
    }
}

/// What is known of why a machine came or went.
pub fn why(machine: &Turnover) -> Option<String> {
    if machine.is_cause_hidden {
        return Some("the input does not show all that could explain it".to_owned());
    }
    let fields = machine.because.iter().map(field);
    (!machine.because.is_empty()).then(|| format!("with another {}", some_of(fields, MOST_NAMED)))
}

/// The machine, and its successor.
pub fn succession(machine: &Turnover) -> String {
    match &machine.by {
        Some(by) if by.name == machine.object.name => format!("{} (another VM)", by.name),
        Some(by) => format!("{} -> {}", machine.object.name, by.name),
        None => machine.object.name.clone(),
    }
}

pub fn of_change(change: &Altered) -> String {
    let sentence = |Written { edit, author }: &Written| {
        let (before, after) = (shown(&edit.before), shown(&edit.after));
        let by = author.as_ref().map(|author| match author.time {
            Some(time) => format!(" ({}, {time})", author.manager),
            None => format!(" ({})", author.manager),
        });
        let by = by.unwrap_or_default();
        format!(" {} went from {before} to {after}{by}.", field(&edit.path))
    };
    let details: String = change.differences.iter().map(sentence).collect();
    let (title, verb) = (change.object.title(), outcome(change.outcome));
    format!("{title} was {verb}.{details}")
}

pub fn of_machine(machine: &Turnover) -> String {
    let by = machine.by.as_ref().map(|by| format!(" by {}", by.name));
    let why = why(machine).map(|why| format!(" ({why})"));
    format!(
        "{} was {}{}{}.",
        machine.object.title(),
        fate(machine.action),
        by.unwrap_or_default(),
        why.unwrap_or_default()
    )
}
