//! The states in which the operator knows what is due, and does not do it.

use super::assessment::Replica;
use super::observed::Observed;
use super::pass::Pass;
use crate::families::common::machine_api::machine;
use crate::families::common::masters::name_index;
use crate::families::common::nodes::NodeOf;
use crate::model::{Known, Missing, View, known};

/// What keeps the operator from replacing any master, as a clause.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Stall {
    #[error("{0} is part of the control plane, but not of the set")]
    Unmanaged(String),
    #[error("the masters have more indexes than the set has replicas")]
    ExcessIndexes,
    #[error("{0} shares its index with another up-to-date master")]
    ExcessReplicas(String),
    #[error("the replacement {0} has failed")]
    FailedReplacement(String),
    #[error("the Node of {0} does not exist")]
    LostNode(String),
    #[error("no master is ready")]
    NoneReady,
    #[error("{0} shares its index with another outdated master")]
    Crowded(String),
    #[error("the set's status reports an error")]
    Reported,
    #[error("it has no failure domain for the empty index {0}")]
    Unfillable(i32),
}

type MasterTest = fn(&Pass, &Replica) -> Known<bool>;

/// The first stall that is known to stop every index. One that may hold is left out, since to say
/// that a master goes now is the graver answer.
pub fn first(pass: &Pass) -> Option<Stall> {
    let observed = &pass.observed;
    let outside = observed.strays.iter().cloned();
    if let Some(object) = outside.chain(unmanaged_nodes(observed)).flatten().next() {
        return Some(Stall::Unmanaged(object.title()));
    }
    let of_master = |test: MasterTest| {
        let mut masters = pass.judged().into_iter().flatten();
        let found = masters.find(|master| test(pass, master) == Ok(true));
        found.map(|master| master.name().to_owned())
    };
    let stalls = [
        (pass.has_excess_indexes() == Ok(true)).then_some(Stall::ExcessIndexes),
        of_master(is_excess_replica).map(Stall::ExcessReplicas),
        of_master(is_failed_replacement).map(Stall::FailedReplacement),
        of_master(has_lost_its_node).map(Stall::LostNode),
        (none_is_ready(pass) == Ok(true)).then_some(Stall::NoneReady),
        of_master(is_crowded).map(Stall::Crowded),
        matches!(observed.reported_error, Ok(Some(_))).then_some(Stall::Reported),
    ];
    stalls.into_iter().flatten().next()
}

/// Whether another master of its index passes the test.
pub fn has_twin(
    pass: &Pass,
    master: &Replica,
    test: impl Fn(&Replica) -> Known<bool>,
) -> Known<bool> {
    let others = pass.judged()?.iter();
    known::any(others.map(|other| known::all([master.is_twin_of(other), test(other)])))
}

fn is_excess_replica(pass: &Pass, master: &Replica) -> Known<bool> {
    known::all([
        known::not(pass.desired.rolls.clone()),
        master.is_good(),
        has_twin(pass, master, |twin| twin.is_good()),
    ])
}

pub fn is_failed_replacement(pass: &Pass, master: &Replica) -> Known<bool> {
    known::all([
        master.error().map(|error| error.is_some()),
        known::not(master.is_ready.clone()),
        master.stays(),
        has_twin(pass, master, |twin| Ok(!twin.stays()?)),
    ])
}

pub fn has_lost_its_node(pass: &Pass, master: &Replica) -> Known<bool> {
    let node = pass.observed.nodes.of_master(master.view)?;
    Ok(matches!(node, NodeOf::Gone))
}

pub fn none_is_ready(pass: &Pass) -> Known<bool> {
    let ready = pass.judged()?.iter().map(|master| master.is_ready.clone());
    let unseen = pass.observed.complete.clone().map(|()| false);
    Ok(!known::any(ready.chain([unseen]))?)
}

/// Two ready, outdated masters leave no room for a third, and no reason to delete either.
pub fn is_crowded(pass: &Pass, master: &Replica) -> Known<bool> {
    let waits = |master: &Replica| {
        let stays = Ok(!master.is_leaving());
        known::all([stays, master.is_ready.clone(), master.is_outdated()])
    };
    known::all([
        pass.observed.is_installed.clone(),
        pass.desired.rolls.clone(),
        waits(master),
        has_twin(pass, master, waits),
        known::not(has_twin(pass, master, |twin| twin.is_up_to_date())),
        pass.observed.complete.clone().map(|()| true),
    ])
}

/// The lowest empty index, if the operator has no failure domain for it.
pub fn unfillable_index(pass: &Pass) -> Known<Option<i32>> {
    let masters = pass.judged()?;
    let replicas = pass.desired.replicas.clone()?;
    let is_beyond = |index: i32| index.unsigned_abs() as usize >= replicas;
    let mut named = masters
        .iter()
        .filter_map(|master| name_index(master.name()));
    let may_be = known::all([
        Ok(named.any(is_beyond)),
        pass.observed.is_installed.clone(),
        pass.usable_template()?.has_list(),
        pass.shortfall().map(|shortfall| shortfall > 0),
    ]);
    if !may_be? {
        return Ok(None);
    }
    let placement = pass.placement.as_ref().map_err(Missing::clone)?;
    let indexes = pass.indexes()?;
    let lowest_free = (0..).find(|index| !indexes.contains_key(index));
    Ok(lowest_free.filter(|index| !placement.contains_key(index)))
}

/// The control plane Nodes that belong to no master of the set.
pub fn unmanaged_nodes<'w>(observed: &Observed<'w>) -> Vec<Known<View<'w>>> {
    let nodes = observed.nodes.control_plane.iter();
    let answers = nodes.map(|node| Ok(is_unmanaged(observed, *node)?.then_some(*node)));
    answers.filter_map(Known::transpose).collect()
}

/// Whether Nodes are expected at all: the cluster is up, and the input is more than a lone set.
pub fn expects_nodes(observed: &Observed) -> Known<bool> {
    let strays = observed.strays.iter().cloned();
    let running = strays.map(|stray| stray?.has(machine::NODE_REF));
    let is_stored = Ok(observed.cluster.install.is_none());
    let is_deserted = known::all([observed.is_masterless.clone(), is_stored]);
    known::any(running.chain([observed.is_installed.clone(), is_deserted]))
}

fn is_unmanaged(observed: &Observed, node: View) -> Known<bool> {
    let names_it = |machine: View| machine.is(machine::NODE_NAME, node.name());
    let is_managed = known::any(observed.selected.iter().copied().map(names_it));
    // A Node that belongs to a stray belongs to none of the masters that the input lacks.
    let is_a_strays = observed.strays.iter().map(|stray| names_it(stray.clone()?));
    let shows_all = observed.complete.clone().map(|()| true);
    known::all([
        known::not(is_managed),
        expects_nodes(observed),
        known::any(is_a_strays.chain([shows_all])),
    ])
}
