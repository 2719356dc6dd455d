//! The answer of a diff, in a sentence or two.

use super::events::{Event, Events};
use super::lines::fate;
use crate::audit::Status;
use crate::change::diff::Diff;
use crate::families::RunBy;
use crate::families::history::Turnover;
use crate::model::printable::count;
use crate::model::{Action, Severity};
use crate::report::words::listed;
use std::collections::BTreeMap;

pub fn headline(diff: &Diff, events: &Events) -> String {
    let has_problems = !diff.audit.problems.is_empty();
    if diff.compared == 0 && !diff.has_changes() {
        return if has_problems {
            "Nothing was compared: see the problems.".to_owned()
        } else {
            "Nothing was compared: the two sides hold no object in common.".to_owned()
        };
    }
    let mut sentences = Vec::new();
    if !diff.has_changes() {
        let objects = count(diff.compared, "object");
        sentences.push(format!(
            "No difference in the {objects} that both sides hold."
        ));
    }
    sentences.extend(of_edits(&events.edits));
    if !events.unexplained.is_empty() {
        let fates = tally(
            events.unexplained.iter().copied(),
            |verb, machines, number| {
                format!(
                    "{machines} {} {verb}",
                    if number == 1 { "was" } else { "were" }
                )
            },
        );
        sentences.push(format!("{fates}, which no edit in the input explains."));
    } else if diff.machines.is_empty() && diff.has_changes() && !diff.is_partial && !has_problems {
        sentences.push("No machine in the input came or went.".to_owned());
    }
    sentences.extend(of_findings(diff));
    sentences.extend(of_moves(diff));
    if has_problems {
        sentences.push("The diff is incomplete: see the problems.".to_owned());
    } else if diff.is_partial {
        sentences.push("Not all could be compared: see the notes.".to_owned());
    }
    sentences.join(" ")
}

fn of_edits(edits: &[Event]) -> Option<String> {
    if edits.is_empty() {
        return None;
    }
    let costly = edits
        .iter()
        .filter(|event| !event.machines.is_empty())
        .count();
    let machines = edits
        .iter()
        .flat_map(|event| event.machines.iter().copied());
    let cost = tally(machines, |verb, machines, _| format!("{verb} {machines}"));
    let all = count(edits.len(), "edit");
    let said = if costly == 0 {
        let mut objects: Vec<_> = edits.iter().flat_map(|event| &event.objects).collect();
        objects.sort_by(|a, b| a.identity().cmp(&b.identity()));
        objects.dedup();
        format!("{all} changed {}", count(objects.len(), "object"))
    } else if costly == edits.len() {
        format!("{all} {cost}")
    } else {
        format!("{costly} of {all} {cost}")
    };
    Some(format!("{}{said}.", period(edits).unwrap_or_default()))
}

/// Nothing, unless each edit has a time.
fn period(edits: &[Event]) -> Option<String> {
    let day = |event: &Event| Some(event.time?.strftime("%-d %B %Y").to_string());
    let (first, last) = (day(edits.first()?)?, day(edits.last()?)?);
    if first == last {
        return Some(format!("On {first}, "));
    }
    Some(format!("Between {first} and {last}, "))
}

/// A clause for each action and sort of machine. `word` gets "replaced", "3 masters" and 3.
fn tally<'d>(
    machines: impl Iterator<Item = &'d Turnover>,
    word: impl Fn(&str, &str, usize) -> String,
) -> String {
    let mut numbers: BTreeMap<(Action, &str), usize> = BTreeMap::new();
    for machine in machines {
        *numbers.entry((machine.action, machine.noun)).or_default() += 1;
    }
    let clause = |((action, noun), number)| word(fate(action), &count(number, noun), number);
    listed(numbers.into_iter().map(clause), "and")
}

/// Whoever checks a move wants to know first whether it could be checked.
fn of_moves(diff: &Diff) -> Option<String> {
    let checks = diff.audit.checks.iter();
    let own = checks.filter(|check| check.rule.run_by == RunBy::Diff);
    let mut statuses: Vec<Status> = own.map(|check| check.status()).collect();
    statuses.retain(|status| *status != Status::NotApplicable);
    let skipped = statuses
        .iter()
        .filter(|own| **own == Status::Skipped)
        .count();
    let all = count(statuses.len(), "check");
    if skipped > 0 {
        return Some(format!(
            "{skipped} of the {all} of a move could not be made."
        ));
    }
    let is_clear = !statuses.contains(&Status::Failed) && diff.audit.accepted.is_empty();
    (is_clear && !statuses.is_empty()).then(|| format!("The move passed {all}."))
}

fn of_findings(diff: &Diff) -> Option<String> {
    let clause = |severity: Severity| {
        let findings = diff.audit.findings.iter();
        let number = findings.filter(|own| own.severity == severity).count();
        (number > 0).then(|| count(number, severity.name()))
    };
    let severities = [Severity::Error, Severity::Warning].into_iter();
    let clauses: Vec<String> = severities.filter_map(clause).collect();
    (!clauses.is_empty()).then(|| format!("New: {}.", listed(clauses, "and")))
}
