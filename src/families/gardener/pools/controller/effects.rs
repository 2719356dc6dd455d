//! All that Gardener does to the nodes of the shoots in a state.

use super::edits::Edits;
use super::moving::TESTS;
use super::nodes::{Nodes, in_words};
use super::pool_effects::{PoolEdit, first_nodes, unknown};
use super::restore::{Move, Reroll};
use super::shoot_edit::ShootEdit;
use crate::families::gardener::join;
use crate::families::gardener::kinds::{CLUSTER, INFRASTRUCTURE, SHOOT, WORKER, shoot};
use crate::families::gardener::pools::kinds::shared;
use crate::families::gardener::pools::pool::{Pool, named};
use crate::families::gardener::pools::running::Running;
use crate::families::gardener::pools::scheme::Asker;
use crate::families::gardener::pools::setting::paths;
use crate::families::gardener::shoot::Shoot;
use crate::model::{Action, Change, Effect, Known, Path, State, View, When, meta};

pub fn of(state: State) -> Vec<Effect> {
    let (before, after) = (join::shoots(state.before), join::shoots(state.after));
    let mut effects: Vec<Effect> = state.changes.iter().filter_map(on_a_seed).collect();
    for shoot in after.iter().filter(|shoot| shoot.in_scope()) {
        let Ok(object) = shoot.object() else {
            continue;
        };
        match shoot.in_garden().and_then(|own| state.change_of(own)) {
            Some(change) => effects.extend(of_change(&before, object, change)),
            None => {
                let mut due = of_shoot(Some(shoot), object, Edits::These(&[]));
                // A change does not fail for what is not known of a shoot that it leaves alone.
                due.retain(|effect| effect.action != Action::Unknown || state.changes.is_empty());
                effects.extend(due);
            }
        }
    }
    effects
}

pub fn answers_for(change: &Change) -> bool {
    [SHOOT, CLUSTER, WORKER, INFRASTRUCTURE].contains(&change.current().kind())
}

/// gardenlet writes these from the Shoot. What an extension makes of another's edit is not modelled.
fn on_a_seed(change: &Change) -> Option<Effect> {
    let object = change.current();
    if object.kind() == SHOOT || !answers_for(change) {
        return None;
    }
    let mut because = change.paths_in("spec");
    because.extend(change.paths_in(meta::DELETED.pattern()));
    if because.is_empty() && change.old().is_some() {
        return None;
    }
    let summary = "What the provider extension does on this change is not modelled. \
                   gardenlet writes the object from the Shoot, so plan a change of the Shoot instead";
    Some(Effect::unknown(object, summary).because(because))
}

fn of_change<'w>(before: &'w [Shoot<'w>], object: View<'w>, change: &'w Change) -> Vec<Effect> {
    let is_it = |shoot: &&Shoot| match (shoot.in_garden(), change.old()) {
        (Some(own), _) => own.is_same_object(object),
        // The input may hold only the seed's copy of a Shoot that the change writes.
        (None, None) => {
            shoot.name == object.name()
                && shoot.namespace == object.namespace()
                && shoot.holder().is_some()
        }
        (None, Some(_)) => false,
    };
    let edits = match change.old() {
        Some(_) => Edits::These(&change.edits),
        None => Edits::Everything,
    };
    of_shoot(before.iter().find(is_it), object, edits)
}

fn of_shoot<'w>(before: Option<&'w Shoot<'w>>, object: View<'w>, edits: Edits<'w>) -> Vec<Effect> {
    let shoot = match ShootEdit::of(before, object, edits) {
        Ok(shoot) => shoot,
        Err(missing) => {
            let summary = "What happens to the shoot's nodes cannot be told";
            return vec![Effect::lacking(object, summary, missing).because(edits.in_spec())];
        }
    };
    let gone = shoot.running_pools().iter();
    let gone = gone.filter(|old| named(&shoot.edited, old.name).is_none());
    let mut effects = Vec::new();
    for pool in shoot.edited.iter().chain(gone) {
        match of_pool(&shoot, pool.name) {
            Ok(own) => effects.extend(own),
            Err(missing) => {
                effects.push(unknown(&shoot, pool.name, missing).because(edits.in_spec()));
            }
        }
    }
    effects
}

fn of_pool(shoot: &ShootEdit, name: &str) -> Known<Vec<Effect>> {
    let old = shoot
        .running
        .as_ref()
        .zip(named(shoot.running_pools(), name));
    let new = named(&shoot.edited, name);
    let is_asleep = shoot.was_hibernated && shoot.is_hibernated;
    if shoot.object.is_deleting() || (shoot.is_hibernated && !is_asleep) {
        return Ok(Vec::from_iter(shut_down(shoot, old)?));
    }
    match (old, new) {
        (None, None) => Ok(Vec::new()),
        (None, Some(new)) => {
            let created = first_nodes(shoot, new)?;
            Ok(Vec::from_iter(
                created.map(|own| own.because([new.entry.path()])),
            ))
        }
        (Some(_), None) if is_asleep => Ok(Vec::new()),
        (Some(old), None) => Ok(Vec::from_iter(removed(shoot, old)?)),
        (Some((running, old)), Some(new)) => {
            let pool = PoolEdit::of(shoot, running, old, new)?;
            if is_asleep {
                return Ok(Vec::from_iter(pool.on_wake_up()?));
            }
            let mut effects = pool.effects()?;
            if shoot.when == Ok(When::OnMove) {
                add_move(shoot, running, new, &mut effects)?;
            }
            Ok(effects)
        }
    }
}

/// Hibernation and deletion take every node, with no drain.
fn shut_down(shoot: &ShootEdit, old: Option<(&Running, &Pool)>) -> Known<Option<Effect>> {
    let (Some((_, pool)), Some(nodes)) = (old, Nodes::between(old, None)?.deleted()) else {
        return Ok(None);
    };
    let (state, because): (_, Path) = if shoot.object.is_deleting() {
        ("deleted", shoot.object.path_of(meta::DELETED))
    } else {
        ("hibernated", shoot.object.path_of(shoot::HIBERNATION))
    };
    let summary = format!(
        "Gardener deletes {} of pool {} with no drain, since the shoot is {state}",
        in_words(nodes),
        pool.name
    );
    let effect = shoot.effect(Action::Delete, pool.name, nodes, summary)?;
    Ok(Some(effect.because([because])))
}

fn removed(shoot: &ShootEdit, (running, pool): (&Running, &Pool)) -> Known<Option<Effect>> {
    let Some(nodes) = Nodes::between(Some((running, pool)), None)?.deleted() else {
        return Ok(None);
    };
    let summary = format!(
        "Gardener drains and deletes {} of pool {} all at once, since the pool is gone",
        in_words(nodes),
        pool.name
    );
    let effect = Effect {
        drains: true,
        advice: Some(
            "To empty a pool gently, add its successor first, and drain its nodes yourself \
             before you remove it.",
        ),
        ..shoot.effect(Action::Delete, pool.name, nodes, summary)?
    };
    Ok(Some(effect.because([shoot.object.path_of(shared::POOLS)])))
}

/// Adds what the restore replaces to a pool's effects.
fn add_move<'w>(
    shoot: &ShootEdit<'w>,
    running: &Running<'w>,
    pool: &Pool<'w>,
    effects: &mut Vec<Effect>,
) -> Known<()> {
    let moving = Move {
        running,
        pools: &shoot.edited,
        destination: shoot.object.require(shoot::BOUND_SEED),
        asker: Asker::Plan,
    };
    let mut doubt = None;
    for test in TESTS {
        match test(&moving, pool) {
            Ok(Some(reroll)) => add_reroll(shoot, reroll, effects)?,
            Ok(None) => {}
            Err(missing) => doubt = doubt.or(Some(missing)),
        }
    }
    let covers_doubt = |effect: &Effect| matches!(effect.action, Action::Replace | Action::Unknown);
    if let Some(missing) = doubt
        && !effects.iter().any(covers_doubt)
    {
        let because = [shoot.object.path_of(shoot::BOUND_SEED)];
        effects.push(unknown(shoot, pool.name, missing).because(because));
    }
    Ok(())
}

fn add_reroll(shoot: &ShootEdit, reroll: Reroll, effects: &mut Vec<Effect>) -> Known<()> {
    let summary = reroll.summary();
    let mut replace = shoot.effect(Action::Replace, &reroll.pool, reroll.nodes, summary)?;
    (replace.drains, replace.advice) = (true, Some(reroll.reason.remedy));
    let mut because = vec![shoot.object.path_of(shoot::BOUND_SEED)];
    because.extend(paths(&reroll.reason.differences));
    if let Some(earlier) = effects.iter().find(|own| own.action == Action::Replace) {
        because.extend(earlier.because.iter().cloned());
        replace.summary = format!("{}. {}", earlier.summary, replace.summary);
        replace.machines = [earlier.machines, replace.machines]
            .into_iter()
            .flatten()
            .max_by_key(|nodes| nodes.most);
    }
    effects.retain(|effect| matches!(effect.action, Action::Create | Action::Delete));
    effects.push(replace.because(because));
    Ok(())
}
