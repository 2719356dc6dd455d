//! The MachineSet controller: it keeps the number of a set's Machines, and nothing else about them.

use super::machine_set::MachineSet;
use crate::families::common::machine_api::machine;
use crate::families::mapi::kinds::{instance, machine_set};
use crate::model::printable::{count, some_of};
use crate::model::{Action, Count, Effect, Field, Known, View, When, known, meta};
use std::collections::BTreeMap;

/// What the controller does for one set.
#[derive(Default)]
pub struct Scaling {
    pub effects: Vec<Effect>,
    /// How many of the Machines that exist are left afterwards.
    pub kept: usize,
}

/// The order in which a set gives up its Machines. Within one rank it is left to chance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It is annotated for deletion, or has an error.
    Marked,
    ByAge(i128),
    WithoutNode,
    Other,
}

/// `unseen` is the number of its Machines that are not in the input.
pub fn reconcile(set: &MachineSet, unseen: usize) -> Known<Scaling> {
    if let Some(missing) = &set.doubt {
        return Err(missing.clone());
    }
    if set.object.is_deleting() {
        return Ok(collect_garbage(set, unseen));
    }
    let (wanted, present) = (set.replicas()?, set.staying().count() + unseen);
    let effects = if present <= wanted {
        scale_up(set, wanted - present)?
    } else if unseen > 0 {
        let summary = format!(
            "The MachineSet drains and deletes {} of its {}. Add them to the input to see which",
            present - wanted,
            count(present, "Machine"),
        );
        vec![to_fit_replicas(
            Action::Delete,
            set.object,
            present - wanted,
            summary,
        )]
    } else {
        scale_down(set, present - wanted)?
    };
    Ok(Scaling {
        effects,
        kept: wanted.min(present),
    })
}

/// An effect that is due at once.
pub fn effect<T>(
    action: Action,
    on: View,
    machines: usize,
    because: Field<T>,
    summary: impl Into<String>,
) -> Effect {
    Effect::new(action, When::Now, on, summary)
        .machines(Count::exactly(machines as u64))
        .because([because.pattern().into()])
}

fn to_fit_replicas(
    action: Action,
    on: View,
    machines: usize,
    summary: impl Into<String>,
) -> Effect {
    effect(action, on, machines, machine_set::REPLICAS, summary)
}

fn collect_garbage(set: &MachineSet, unseen: usize) -> Scaling {
    let summary = format!(
        "It is drained and deleted with its MachineSet {}",
        set.object.name()
    );
    let delete = |machine: &View| effect(Action::Delete, *machine, 1, meta::DELETED, &summary);
    let mut effects: Vec<Effect> = set.owned.iter().map(delete).collect();
    if unseen > 0 {
        let summary = format!(
            "With the MachineSet go {} not in the input",
            count(unseen, "Machine")
        );
        effects.push(effect(
            Action::Delete,
            set.object,
            unseen,
            meta::DELETED,
            summary,
        ));
    }
    Scaling { effects, kept: 0 }
}

/// The first new Machines take the places of those that are leaving.
fn scale_up(set: &MachineSet, short: usize) -> Known<Vec<Effect>> {
    let mut leaving = Vec::new();
    for machine in set.machines.iter().filter(|machine| machine.is_deleting()) {
        leaving.push((birth(*machine)?, *machine));
    }
    leaving.sort_by_key(|(birth, _)| *birth);

    let summary = format!(
        "It is drained and deleted, and the MachineSet {} makes a new one from its template",
        set.object.name()
    );
    let replace = |(_, machine)| effect(Action::Replace, machine, 1, meta::DELETED, &summary);
    let mut effects: Vec<Effect> = leaving.into_iter().take(short).map(replace).collect();
    let more = short - effects.len();
    if more > 0 {
        let summary = format!(
            "The MachineSet makes {} from its template",
            count(more, "new Machine")
        );
        effects.push(to_fit_replicas(Action::Create, set.object, more, summary));
    }
    Ok(effects)
}

fn scale_down(set: &MachineSet, mut excess: usize) -> Known<Vec<Effect>> {
    let policy = set
        .object
        .get(machine_set::DELETE_POLICY)?
        .unwrap_or("Random");
    let mut ranks: BTreeMap<Rank, Vec<View>> = BTreeMap::new();
    for machine in set.staying() {
        ranks
            .entry(rank(machine, policy)?)
            .or_default()
            .push(machine);
    }
    let summary = format!(
        "The MachineSet {} scales down, and drains and deletes it",
        set.object.name()
    );
    let mut effects = Vec::new();
    for machines in ranks.into_values() {
        if machines.len() > excess {
            effects.push(left_to_chance(set, &machines, excess));
            break;
        }
        excess -= machines.len();
        for machine in machines {
            effects.push(to_fit_replicas(Action::Delete, machine, 1, &summary));
        }
        if excess == 0 {
            break;
        }
    }
    Ok(effects)
}

fn left_to_chance(set: &MachineSet, candidates: &[View], share: usize) -> Effect {
    let names = some_of(candidates.iter().map(|machine| machine.name()), 10);
    let summary = format!("The MachineSet drains and deletes any {share} of {names}");
    Effect {
        advice: Some(
            "To choose which Machines go, first annotate them with \
             machine.openshift.io/delete-machine=true.",
        ),
        ..to_fit_replicas(Action::Delete, set.object, share, summary)
    }
}

fn rank(machine: View, policy: &str) -> Known<Rank> {
    let is_set = |field| Ok(machine.get(field)?.is_some());
    let marks = [
        instance::DELETE_MARK,
        instance::FORMER_DELETE_MARK,
        machine::ERROR_REASON,
        machine::ERROR_MESSAGE,
    ];
    if known::any(marks.map(is_set))? {
        return Ok(Rank::Marked);
    }
    Ok(match policy {
        "Oldest" => Rank::ByAge(birth(machine)?),
        "Newest" => Rank::ByAge(-birth(machine)?),
        _ if machine.has(machine::NODE_REF)? => Rank::Other,
        _ => Rank::WithoutNode,
    })
}

/// A Machine that is not stored yet is the newest of all.
fn birth(machine: View) -> Known<i128> {
    let created = machine.get(meta::CREATED)?;
    Ok(created.unwrap_or(jiff::Timestamp::MAX).as_nanosecond())
}
