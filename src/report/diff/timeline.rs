//! A diff in words, for the formats that people read.

use super::events::{Event, Events};
use super::headline::headline;
use super::lines::{self, MOST_NAMED, succession, why};
use crate::audit::Status;
use crate::change::Outcome;
use crate::change::diff::Diff;
use crate::families::RunBy;
use crate::families::history::Turnover;
use crate::model::printable::{count, some_of};
use crate::model::{Action, Edit, Obj, World};
use crate::report::Report;
use crate::report::answer::{Answer, Tone};
use crate::report::digest::{Aside, Digest};
use crate::report::groups::{field, shown};
use crate::report::words::by_rule;
use std::collections::BTreeMap;

/// How many edits the text and Markdown reports list, besides those that cost machines.
const MOST_EDITS: usize = 40;

const WHAT_IS_COMPARED: &str = "Only the fields that rules and plan read are compared.";
const WHAT_A_MANAGER_IS: &str = "A manager is a program, not a person, and its time (UTC) is that \
     of its last write to the object, so no earlier than the edit. The API server's audit log has \
     the user and the moment.";

/// All that the text, Markdown and HTML reports say of what happened.
pub struct Timeline {
    pub headline: String,
    pub tone: Tone,
    pub edits: Vec<EditRow>,
    pub unexplained: Vec<MachineRow>,
    /// The findings that are resolved, and the checks of a move that passed.
    pub asides: Vec<Aside>,
    /// What was read of OLD, and how to read the rest.
    pub closing: Vec<String>,
}

/// One edit.
pub struct EditRow {
    pub outcome: Outcome,
    time: Option<String>,
    manager: Option<String>,
    pub objects: Vec<String>,
    pub fields: Vec<FieldRow>,
    pub machines: Vec<MachineRow>,
}

/// One changed field.
pub struct FieldRow {
    pub name: String,
    pub before: String,
    pub after: String,
}

/// The machines of one pool that met the same fate.
pub struct MachineRow {
    pub action: Action,
    /// "3 masters", "2 nodes of main".
    pub what: String,
    /// Each with its successor.
    pub names: Vec<String>,
    pub why: Option<String>,
}

impl Timeline {
    pub fn of(diff: &Diff, old: &World, report: &Report) -> Timeline {
        let events = Events::of(diff);
        let wording = Wording {
            names_clusters: report.world.clusters.len() > 1,
        };
        let asides = [
            ("Resolved", resolved(diff, report)),
            ("Passed", passed(diff)),
        ];
        let is_whole = diff.compared > 0 && !diff.is_partial;
        Timeline {
            headline: headline(diff, &events),
            tone: match report.status {
                0 if is_whole && diff.machines.is_empty() => Tone::Good,
                1 => Tone::Bad,
                _ => Tone::Doubtful,
            },
            edits: events.edits.iter().map(|own| wording.edit(own)).collect(),
            unexplained: wording.machines(&events.unexplained, why),
            asides: Aside::all(asides),
            closing: closing(diff, old, report, &events),
        }
    }

    /// The first edits, and all that cost machines.
    pub fn listed(&self) -> Vec<&EditRow> {
        let rows = self.edits.iter().enumerate();
        let listed =
            rows.filter(|(position, row)| *position < MOST_EDITS || !row.machines.is_empty());
        listed.map(|(_, row)| row).collect()
    }

    /// The audit of NEW, under this answer.
    pub fn digest<'r>(&self, report: &Report<'r>) -> Digest<'r> {
        Digest::under(report, |_, _| Answer {
            text: self.headline.clone(),
            tone: self.tone,
            states_the_problem: false,
        })
    }
}

fn resolved(diff: &Diff, report: &Report) -> Vec<String> {
    let resolved = diff.resolved.iter();
    by_rule(
        resolved.map(|own| (own.rule, report.title(own))),
        MOST_NAMED,
    )
}

fn passed(diff: &Diff) -> Vec<String> {
    let mut lines = Vec::new();
    for check in &diff.audit.checks {
        let mut accepted = diff.audit.accepted.iter();
        let is_excused = accepted.any(|known| known.finding.rule == check.rule.id);
        if check.rule.run_by == RunBy::Diff && check.status() == Status::Passed && !is_excused {
            let shoots = count(check.subjects(), "moved shoot");
            lines.push(format!("{} on {shoots}", check.rule.id));
        }
    }
    lines
}

fn closing(diff: &Diff, old: &World, report: &Report, events: &Events) -> Vec<String> {
    let mut lines = Vec::new();
    let read = old
        .clusters
        .iter()
        .filter(|own| own.stored_objects().next().is_some());
    let sources = some_of(read.map(|own| report.source_line(own)), 3);
    if !sources.is_empty() {
        lines.push(format!("OLD is {sources}."));
    }
    if diff.standing > 0 {
        let findings = count(diff.standing, "finding");
        lines.push(format!(
            "Left out: {findings} that OLD has too; an audit of NEW shows all."
        ));
    }
    if diff.compared > 0 {
        lines.push(WHAT_IS_COMPARED.to_owned());
    }
    if events.edits.iter().any(|event| event.manager.is_some()) {
        lines.push(WHAT_A_MANAGER_IS.to_owned());
    }
    lines
}

impl EditRow {
    pub fn word(&self) -> &'static str {
        lines::outcome(self.outcome)
    }

    /// The time and the manager, as far as they are known.
    pub fn author(&self) -> String {
        Vec::from_iter(self.time.iter().chain(&self.manager).map(String::as_str)).join("  ")
    }

    pub fn some_objects(&self) -> String {
        some_of(&self.objects, MOST_NAMED)
    }
}

impl MachineRow {
    pub fn word(&self) -> &'static str {
        lines::fate(self.action)
    }

    pub fn what_and_why(&self) -> String {
        match &self.why {
            Some(why) => format!("{} ({why})", self.what),
            None => self.what.clone(),
        }
    }
}

struct Wording {
    names_clusters: bool,
}

impl Wording {
    fn on(&self, object: &Obj) -> String {
        if self.names_clusters && !object.cluster.is_empty() {
            return format!("{}: ", object.cluster);
        }
        String::new()
    }

    fn edit(&self, event: &Event) -> EditRow {
        let first = event.objects[0];
        let others = event.objects[1..].iter().map(|object| {
            if object.namespace == first.namespace {
                return object.name.clone();
            }
            format!("{}/{}", object.namespace, object.name)
        });
        let titles = [self.on(first) + &first.title()].into_iter().chain(others);
        let row = |edit: &&Edit| FieldRow {
            name: field(&edit.path),
            before: shown(&edit.before),
            after: shown(&edit.after),
        };
        let time = event.time.map(|time| time.strftime("%F %R").to_string());
        EditRow {
            outcome: event.outcome,
            time,
            manager: event.manager.map(str::to_owned),
            objects: titles.collect(),
            fields: event.edits.iter().map(row).collect(),
            machines: self.machines(&event.machines, |_| None),
        }
    }

    fn machines(
        &self,
        machines: &[&Turnover],
        why: fn(&Turnover) -> Option<String>,
    ) -> Vec<MachineRow> {
        let mut groups: BTreeMap<_, Vec<&Turnover>> = BTreeMap::new();
        for machine in machines {
            let object = &machine.object;
            let place = (&object.cluster, &object.namespace, &machine.pool);
            let key = (machine.action, place, machine.noun, why(machine));
            groups.entry(key).or_default().push(machine);
        }
        let row = |group: Vec<&Turnover>| {
            let first = group[0];
            let pool = first.pool.as_ref().map(|pool| format!(" of {pool}"));
            let cluster = &first.by.as_ref().unwrap_or(&first.object).cluster;
            let on = self.names_clusters.then(|| format!(" on {cluster}"));
            MachineRow {
                action: first.action,
                what: count(group.len(), first.noun)
                    + &pool.unwrap_or_default()
                    + &on.unwrap_or_default(),
                names: group.iter().map(|machine| succession(machine)).collect(),
                why: why(first),
            }
        };
        groups.into_values().map(row).collect()
    }
}
