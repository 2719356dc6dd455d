//! Which machines came or went, and which of them took another's place.

use super::counterparts::Counterparts;
use crate::model::{Action, Assume, Both, Era, Field, Obj, Path, Text, View, meta};
use std::collections::BTreeMap;

/// A machine that came or went, or one of each.
#[derive(Clone)]
pub struct Turnover {
    /// `Replace`, `Delete` or `Create`.
    pub action: Action,
    /// The one that went, or else the one that came.
    pub object: Obj,
    pub by: Option<Obj>,
    /// What people call it: "master", "machine" or "node".
    pub noun: &'static str,
    pub pool: Option<String>,
    pub because: Vec<Path>,
    /// `because` is empty, but a side hides a value that could have filled it.
    pub is_cause_hidden: bool,
    pub explainer: Option<Explainer>,
}

/// The object that a machine is made from, and the places in it whose edit would explain its fate.
#[derive(Clone)]
pub struct Explainer {
    pub object: Obj,
    pub paths: Vec<Path>,
}

/// The same, as a family works it out.
#[derive(Clone, Copy)]
pub enum Shift<'w> {
    Replaced(Both<View<'w>>),
    Went(View<'w>),
    Came(View<'w>),
}

impl<'w> Shift<'w> {
    /// The one that went, or else the one that came.
    pub fn machine(self) -> View<'w> {
        match self {
            Shift::Replaced(Both { old: own, .. }) | Shift::Went(own) | Shift::Came(own) => own,
        }
    }

    pub fn came(self) -> Option<View<'w>> {
        match self {
            Shift::Replaced(Both { new, .. }) | Shift::Came(new) => Some(new),
            Shift::Went(_) => None,
        }
    }

    pub fn is_replacement(self) -> bool {
        matches!(self, Shift::Replaced(_))
    }

    /// With nothing that explains it.
    pub fn turnover(self, noun: &'static str, pool: Option<&str>) -> Turnover {
        let (action, by) = match self {
            Shift::Replaced(machines) => (Action::Replace, Some(machines.new.stored().clone())),
            Shift::Went(_) => (Action::Delete, None),
            Shift::Came(_) => (Action::Create, None),
        };
        Turnover {
            action,
            object: self.machine().stored().clone(),
            by,
            noun,
            pool: pool.map(str::to_owned),
            because: Vec::new(),
            is_cause_hidden: false,
            explainer: None,
        }
    }
}

impl Explainer {
    pub fn new(object: View, paths: impl IntoIterator<Item = Path>) -> Explainer {
        Explainer {
            object: object.stored().clone(),
            paths: paths.into_iter().collect(),
        }
    }
}

/// In each group, pairs the machines that went with those that came, the oldest first. Those
/// machines are then no changes of their own.
pub fn shifts<'w, G: Ord>(
    machines: &mut [Counterparts<'w>],
    provider_id: Field<Text>,
    group_of: impl Fn(Era, View<'w>) -> G,
) -> BTreeMap<G, Vec<Shift<'w>>> {
    let mut groups: BTreeMap<G, Both<Vec<View>>> = BTreeMap::new();
    for machine in machines {
        let (old, new) = (machine.held(Era::Old), machine.held(Era::New));
        let is_other = machine
            .both()
            .is_some_and(|both| has_other_vm(both, provider_id));
        let was_leaving = old.is_some_and(View::is_deleting);
        let is_gone = matches!(machine.sides.new, Ok(None)) || new.is_some_and(View::is_deleting);
        let is_new = matches!(machine.sides.old, Ok(None));
        machine.is_told_elsewhere |= is_other || was_leaving || is_gone || is_new;
        if let Some(old) = old
            && !was_leaving
            && (is_gone || is_other)
        {
            let group = groups.entry(group_of(Era::Old, old)).or_default();
            group.old.push(old);
        }
        if let Some(new) = new
            && (is_new || is_other)
        {
            let group = groups.entry(group_of(Era::New, new)).or_default();
            group.new.push(new);
        }
    }
    let pair_up = |(group, machines)| (group, by_age(machines));
    groups.into_iter().map(pair_up).collect()
}

/// A machine gets its id some time after it is made. Azure spells one id in any letter case.
fn has_other_vm(machines: Both<View>, provider_id: Field<Text>) -> bool {
    match (machines.old.get(provider_id), machines.new.get(provider_id)) {
        (Ok(Some(old)), Ok(Some(new))) => !old.eq_ignore_ascii_case(new),
        _ => false,
    }
}

fn by_age(machines: Both<Vec<View<'_>>>) -> Vec<Shift<'_>> {
    let mut left = machines.map(|mut machines| {
        machines.sort_by_cached_key(|machine| {
            let created = machine.get(meta::CREATED);
            let created = created.or_assume(None, "it only says which successor is whose");
            (created, machine.name())
        });
        machines
    });
    let pairs = left.take_pairs(|_, _| Some(()));
    let replaced = pairs.into_iter().map(Shift::Replaced);
    replaced
        .chain(left.old.into_iter().map(Shift::Went))
        .chain(left.new.into_iter().map(Shift::Came))
        .collect()
}
