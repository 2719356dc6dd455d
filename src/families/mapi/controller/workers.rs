//! All that the Machine API does to a cluster's machines, apart from replacing its masters.

use super::authority::{MACHINE_API, acting, controller_of, wanted};
use super::machine_set::MachineSet;
use super::machine_sets::MachineSets;
use super::scaling::{self, effect};
use crate::families::common::machine_api::{MACHINE, MACHINE_SET, machine};
use crate::families::common::masters::is_control_plane;
use crate::families::mapi::kinds::{machine_set, owner};
use crate::model::printable::count;
use crate::model::{
    Action, Assume, Change, Cluster, Count, Coverage, Effect, Key, Known, Path, Provenance, Scope,
    State, View, When, known, meta,
};
use std::collections::HashSet;

/// What is due in one cluster of `state.after`.
pub fn effects<'w>(state: State<'w>, cluster: &'w Cluster) -> Vec<Effect> {
    let sets = MachineSets::of(cluster);
    let earlier = sets.before(state, cluster);
    let mut effects = Vec::new();
    for set in &sets.0 {
        let before = earlier.as_ref().and_then(|sets| sets.find(set.object));
        match of_set(state, set, before) {
            Ok(own) => effects.extend(own),
            Err(missing) if is_touched(state, set) => {
                let summary = "What the MachineSet does cannot be told";
                effects.push(Effect::lacking(set.object, summary, missing));
            }
            Err(_) => {}
        }
    }

    let taken: HashSet<Key> = effects.iter().map(|effect| effect.object.key()).collect();
    let machines = cluster.seen(MACHINE, Scope::Everywhere);
    for machine in machines.or_assume_all("a Machine that was not read is a problem of its own") {
        let change = state.change_of(machine);
        if change.is_none() && !(machine.is_deleting() && cluster.in_scope(machine.namespace())) {
            continue;
        }
        match of_machine(cluster, machine, change, taken.contains(&machine.key())) {
            Ok(own) => effects.extend(own),
            Err(missing) if change.is_some() => {
                let summary = "What happens to the Machine cannot be told";
                effects.push(Effect::lacking(machine, summary, missing));
            }
            Err(_) => {}
        }
    }
    effects
}

/// Whether the change is to the set, or to a Machine that may be or have been one of its own.
fn is_touched(state: State, set: &MachineSet) -> bool {
    let may_hold = |machine: View| machine.kind() == MACHINE && set.holds(machine) != Ok(false);
    let mut changes = state.changes_in(set.cluster);
    state.change_of(set.object).is_some()
        || changes.any(|change| may_hold(change.current()) || change.old().is_some_and(may_hold))
}

fn of_set(state: State, set: &MachineSet, before: Option<&MachineSet>) -> Known<Vec<Effect>> {
    let change = state.change_of(set.object);
    if is_cluster_apis(set.object)? {
        return Ok(Vec::from_iter(change.map(not_modelled)));
    }
    let mut scaling = scaling::reconcile(set, before.map_or(Ok(0), unseen)?)?;
    let edited = edited_in(change, machine_set::TEMPLATE.pattern());
    if !edited.is_empty() && scaling.kept > 0 {
        let kept = count(scaling.kept, "Machine");
        let summary = format!(
            "The new template reaches only Machines made from now on, not the {kept} that it keeps"
        );
        scaling
            .effects
            .push(Effect::ignore(set.object, summary).because(edited));
    }
    Ok(scaling.effects)
}

fn edited_in(change: Option<&Change>, place: &str) -> Vec<Path> {
    change.map_or_else(Vec::new, |change| change.paths_in(place))
}

/// A manifest from a repository has no status, and is taken to have the Machines that it asks for.
fn unseen(set: &MachineSet) -> Known<usize> {
    if let Some(missing) = &set.doubt {
        return Err(missing.clone());
    }
    let stands_for_a_running_set = set.object.provenance() == Provenance::Manifest
        && set.machines.is_empty()
        && set.cluster.install.is_none()
        && set.coverage() != Coverage::Listed
        && !set.object.has(machine_set::COUNTED)?;
    if stands_for_a_running_set {
        return set.replicas();
    }
    set.absent()
}

/// `is_taken` says that its MachineSet replaces or deletes it.
fn of_machine(
    cluster: &Cluster,
    machine: View,
    change: Option<&Change>,
    is_taken: bool,
) -> Known<Vec<Effect>> {
    if is_cluster_apis(machine)? {
        return Ok(Vec::from_iter(change.map(not_modelled)));
    }
    let mut effects = Vec::from_iter(change.and_then(node_update));
    let was_master = change
        .and_then(Change::old)
        .map(|old| is_control_plane(cluster, old));
    let is_master = is_control_plane(cluster, machine);
    if is_taken || known::any(was_master.into_iter().chain([is_master]))? {
        return Ok(effects);
    }
    if machine.is_deleting() {
        effects.push(effect(
            Action::Delete,
            machine,
            1,
            meta::DELETED,
            deletion(cluster, machine),
        ));
    } else if change.is_some_and(|change| change.old().is_none()) {
        let summary = "The machine controller builds an instance for it";
        effects.push(effect(Action::Create, machine, 1, meta::NAME, summary));
    }
    let edited = edited_in(change, machine::PROVIDER_SPEC.pattern());
    if effects.is_empty() && !edited.is_empty() {
        let summary = "The instance stays as it is: a provider spec is used only to build it";
        effects.push(Effect::ignore(machine, summary).because(edited));
    }
    Ok(effects)
}

fn deletion(cluster: &Cluster, machine: View) -> String {
    match absent_set(cluster, machine).or_assume(None, "it only words the effect") {
        Some(name) => format!(
            "It is drained and deleted. Its MachineSet {name} is not in the input, and may make \
             a new one"
        ),
        None => "It is drained and deleted, and no MachineSet makes a new one".into(),
    }
}

/// The name of the Machine's set, if the input may merely lack that.
fn absent_set<'w>(cluster: &Cluster, machine: View<'w>) -> Known<Option<&'w str>> {
    let Some(controller) = controller_of(machine)? else {
        return Ok(None);
    };
    let name = controller.require(owner::NAME)?;
    let is_listed =
        cluster.coverage(MACHINE_SET, Scope::In(machine.namespace())) == Coverage::Listed;
    if is_listed || !controller.is(owner::KIND, MACHINE_SET.name())? {
        return Ok(None);
    }
    let set = cluster.given(MACHINE_SET, machine.namespace(), name)?;
    Ok(set.is_none().then_some(name))
}

fn node_update(change: &Change) -> Option<Effect> {
    let edited = [
        change.paths_in("spec.taints"),
        change.paths_in("spec.metadata"),
    ]
    .concat();
    if edited.is_empty() {
        return None;
    }
    let summary = "Its labels, annotations and taints are copied to its Node";
    let update = Effect::new(Action::Update, When::Now, change.current(), summary);
    Some(update.machines(Count::exactly(1)).because(edited))
}

/// Whether Cluster API acts on it, or is about to.
fn is_cluster_apis(object: View) -> Known<bool> {
    known::any([acting(object), wanted(object)].map(|api| Ok(api? != MACHINE_API)))
}

fn not_modelled(change: &Change) -> Effect {
    let summary =
        "Its authoritativeAPI hands it to Cluster API, whose controllers are not modelled";
    let edited = change.edits.iter().map(|edit| edit.path.clone());
    Effect::unknown(change.current(), summary).because(edited)
}
