//! Sorts a diff's differences into edits, and gives each the machines that it explains.

use crate::change::Outcome;
use crate::change::diff::{Altered, Diff};
use crate::families::history::{Explainer, Turnover};
use crate::model::{Edit, Key, Kind, Obj, View, meta};
use jiff::Timestamp;
use std::collections::HashMap;

/// What one manager wrote to one object, or wrote alike to several.
pub struct Event<'d> {
    pub outcome: Outcome,
    pub manager: Option<&'d str>,
    /// The earliest that is known.
    pub time: Option<Timestamp>,
    pub objects: Vec<&'d Obj>,
    pub edits: Vec<&'d Edit>,
    pub machines: Vec<&'d Turnover>,
}

/// A diff in the order in which it happened, as far as that is known.
pub struct Events<'d> {
    /// Those with no time come last.
    pub edits: Vec<Event<'d>>,
    /// The machines that no edit in the input explains.
    pub unexplained: Vec<&'d Turnover>,
}

/// What makes the writes to several objects one edit.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'d> {
    cluster: &'d str,
    kind: Kind,
    outcome: Outcome,
    manager: Option<&'d str>,
    day: Option<i64>,
    values: String,
}

const SECONDS_IN_A_DAY: i64 = 24 * 3600;

impl<'d> Events<'d> {
    pub fn of(diff: &'d Diff) -> Events<'d> {
        let mut by_object: Vec<Vec<Event>> = diff.changes.iter().map(by_author).collect();
        let keys = diff.changes.iter().map(|change| change.object.key());
        let positions: HashMap<Key, usize> = keys.zip(0..).collect();
        let mut unexplained = Vec::new();
        for machine in &diff.machines {
            let event = machine.explainer.as_ref().and_then(|explainer| {
                let events = &mut by_object[*positions.get(&explainer.object.key())?];
                events.iter_mut().find(|event| event.explains(explainer))
            });
            match event {
                Some(event) => event.machines.push(machine),
                None => unexplained.push(machine),
            }
        }
        let mut edits = merged(by_object.into_iter().flatten());
        edits.sort_by_key(|event| (event.time.is_none(), event.time));
        Events { edits, unexplained }
    }
}

impl<'d> Event<'d> {
    fn new(change: &'d Altered, manager: Option<&'d str>, time: Option<Timestamp>) -> Event<'d> {
        Event {
            outcome: change.outcome,
            manager,
            time,
            objects: vec![&change.object],
            edits: Vec::new(),
            machines: Vec::new(),
        }
    }

    fn explains(&self, explainer: &Explainer) -> bool {
        let is_named = |edit: &&Edit| explainer.paths.iter().any(|own| own.overlaps(&edit.path));
        self.outcome != Outcome::Update || self.edits.iter().any(is_named)
    }

    fn likeness(&self) -> Likeness<'d> {
        let object = self.objects[0];
        let values = self.edits.iter();
        let values = values.map(|edit| format!("{} {} {}\n", edit.path, edit.before, edit.after));
        Likeness {
            cluster: &object.cluster,
            kind: object.kind,
            outcome: self.outcome,
            manager: self.manager,
            day: self.time.map(|time| time.as_second() / SECONDS_IN_A_DAY),
            values: values.collect(),
        }
    }
}

fn by_author(change: &Altered) -> Vec<Event<'_>> {
    match change.outcome {
        Outcome::Update => {}
        Outcome::Create => {
            let created = View::of(&change.object).get(meta::CREATED);
            return vec![Event::new(change, None, created.ok().flatten())];
        }
        _ => return vec![Event::new(change, None, None)],
    }
    let mut events: Vec<Event> = Vec::new();
    for written in &change.differences {
        let author = written.author.as_ref();
        let manager = author.map(|author| author.manager.as_str());
        let time = author.and_then(|author| author.time);
        let own = |event: &Event| (event.manager, event.time) == (manager, time);
        let position = events.iter().position(own).unwrap_or(events.len());
        if position == events.len() {
            events.push(Event::new(change, manager, time));
        }
        events[position].edits.push(&written.edit);
    }
    events
}

fn merged<'d>(events: impl Iterator<Item = Event<'d>>) -> Vec<Event<'d>> {
    let mut all: Vec<Event> = Vec::new();
    let mut positions = HashMap::new();
    for event in events {
        let position = *positions.entry(event.likeness()).or_insert(all.len());
        match all.get_mut(position) {
            Some(first) => {
                first.time = first.time.min(event.time);
                first.objects.extend(event.objects);
                first.machines.extend(event.machines);
            }
            None => all.push(event),
        }
    }
    all
}
