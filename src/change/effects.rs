//! Asks the families what is due with a change and without it, and tells the two apart.

use super::edits::{self, Grain};
use super::result::Planned;
use super::version::Version;
use crate::compare::patch;
use crate::families::{FAMILIES, unmodelled};
use crate::model::{Action, Change, Effect, Key, Obj, Patch, Path, State, When, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that is due once the change is in, the gravest action first. `doubts` are added to it.
pub fn of(state: State, doubts: Vec<Effect>) -> Vec<Planned> {
    let mut effects = due(state);
    let mut earlier: BTreeMap<Slot, Vec<Effect>> = BTreeMap::new();
    let without = if state.changes.is_empty() {
        effects.clone()
    } else {
        due(State::unchanged(state.before))
    };
    for effect in without {
        earlier.entry(slot(&effect)).or_default().push(effect);
    }
    for change in state.changes {
        effects.extend(not_modelled(change).or_else(|| sweeping(state.after, change)));
    }
    let mut planned: Vec<Planned> = Vec::new();
    for effect in effects {
        let mut alike = earlier.get(&slot(&effect)).into_iter().flatten();
        let already = alike.any(|earlier| was_due(&effect, earlier));
        planned.push(Planned { effect, already });
    }
    for doubt in doubts {
        add_doubt(&mut planned, doubt);
    }
    planned.sort_by_key(|planned| (planned.effect.object.cluster.clone(), planned.effect.action));
    planned
}

/// The same for patches that are known to be taken, such as a fix's.
pub fn effects_of_patches(world: &World, patches: &[Patch]) -> Vec<Planned> {
    let mut after = world.clone();
    let mut touched = BTreeMap::new();
    for patch in patches {
        let key = patch.object.key();
        let Some(current) = after.stored_one(&key) else {
            continue;
        };
        if let Some(value) = patch::applied(&current.to_value(), &patch.ops) {
            let object = current.with_value(&value);
            touched.insert(key, Arc::new(object.clone()));
            after.put(object);
        }
    }
    let change = |(key, after)| {
        let before = world.stored_one(&key)?;
        Some(Change {
            edits: edits::between(&Version::of(before), &Version::of(&after), Grain::Leaves),
            before: Some(before.clone()),
            after,
        })
    };
    let changes: Vec<Change> = touched.into_iter().filter_map(change).collect();
    let state = State {
        before: world,
        after: &after,
        changes: &changes,
    };
    of(state, Vec::new())
}

fn due(state: State) -> Vec<Effect> {
    let families = FAMILIES.iter();
    families.flat_map(|family| family.effects(state)).collect()
}

/// An object or one of its pools, and an action.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    object: Key,
    pool: Option<String>,
    action: Action,
}

fn slot(effect: &Effect) -> Slot {
    Slot {
        object: effect.object.key(),
        pool: effect.pool.clone(),
        action: effect.action,
    }
}

fn was_due(effect: &Effect, earlier: &Effect) -> bool {
    let is_brought_forward = effect.when == Some(When::Now) && earlier.when != Some(When::Now);
    let has_no_more = match (effect.machines, earlier.machines) {
        (Some(now), Some(then)) => now.least <= then.least && now.most <= then.most,
        (now, then) => now == then,
    };
    has_no_more
        && !is_brought_forward
        && !effect.is_restarted
        && effect.action != Action::Ignore
        && effect.when != Some(When::OnMove)
}

fn not_modelled(change: &Change) -> Option<Effect> {
    if FAMILIES.iter().any(|family| family.answers_for(change)) {
        return None;
    }
    let paths = unmodelled::paths_to_machines(change)?;
    let what = if change.is_deletion() {
        "its deletion"
    } else if change.before.is_none() {
        "it"
    } else {
        "this edit"
    };
    let summary =
        format!("{what} may drain, reboot or replace machines, and its controller is not modelled");
    Some(Effect::unknown(change.current(), summary).because(paths))
}

/// The deletion of a namespace or a CRD takes the objects in it along.
fn sweeping(world: &World, change: &Change) -> Option<Effect> {
    if !change.is_deletion() {
        return None;
    }
    let (deleted, info) = (&change.after, change.after.kind.info());
    let goes_too = |object: &&Obj| match (info.group, info.name) {
        ("", "Namespace") => object.namespace == deleted.name,
        ("apiextensions.k8s.io", "CustomResourceDefinition") => {
            object.kind.resource() == deleted.name
        }
        _ => false,
    };
    let objects = world.cluster(&deleted.cluster)?.stored_objects();
    let mut subjects = objects.filter(|object| object.kind.info().subject);
    let example = subjects.find(goes_too)?.title();
    let summary = format!("all that it holds is deleted too, such as {example}");
    Some(Effect::unknown(change.current(), summary).because(change.paths_in(Path::default())))
}

/// An object has at most one `unknown`.
fn add_doubt(planned: &mut Vec<Planned>, doubt: Effect) {
    let is_alike = |other: &&mut Planned| {
        other.effect.action == doubt.action
            && other.effect.object == doubt.object
            && other.effect.pool.is_none()
    };
    let Some(other) = planned.iter_mut().find(is_alike) else {
        return planned.push(Planned {
            effect: doubt,
            already: false,
        });
    };
    if !other.effect.summary.contains(&doubt.summary) {
        other.effect.summary += &format!("; also, {}", doubt.summary);
    }
    other.effect.missing = other.effect.missing.take().or(doubt.missing);
    other.effect = other.effect.clone().because(doubt.because);
    other.already = false;
}
