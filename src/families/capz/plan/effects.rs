//! CAPZ's controllers as one function, from a state to what they do to machines.

use super::edits::Touch;
use super::fleet::{Fleet, machines};
use super::leftovers;
use super::model_change::ModelChange;
use super::roll::{Roll, Rolling};
use super::scaling::Scaling;
use super::transition::{ImageEdit, Transition, deleted_machine, is_bootstrap_config, transitions};
use crate::compare::version::Version;
use crate::families::capz::controller::{Hold, Pool, owned_pool};
use crate::families::capz::kinds::{AZURE_MACHINE_POOL, CAPI_CLUSTER, MACHINE_POOL, owner};
use crate::model::{Action, Change, Count, Effect, Known, Path, State, When, known, meta};
use std::collections::HashSet;

/// Every effect is on an AzureMachinePool, which has at most one for each action.
pub fn effects(state: State) -> Vec<Effect> {
    let (mut effects, mut answered) = (Vec::new(), HashSet::new());
    for transition in transitions(state) {
        answered.extend(transition.changes.iter().map(|own| own.current().key()));
        match of_pool(&transition) {
            Ok(own) => effects.extend(one_for_each_action(own)),
            // A gap in a pool that the change leaves alone says nothing about the change.
            Err(_) if transition.changes.is_empty() && !state.changes.is_empty() => {}
            Err(missing) => {
                let summary = "What CAPZ does with the pool's machines cannot be told";
                let effect = Effect::lacking(transition.after.view, summary, missing);
                effects.push(effect.because(transition.edits.all_paths()));
            }
        }
    }
    for change in state.changes {
        if answers_for(change) && !answered.contains(&change.current().key()) {
            let summary = "It belongs to no AzureMachinePool in the state, and Cluster API's other \
                           machines are not modelled";
            let paths = change.paths_in(Path::default());
            effects.push(Effect::unknown(change.current(), summary).because(paths));
        }
    }
    effects
}

pub fn answers_for(change: &Change) -> bool {
    let kind = change.current().kind();
    if kind == MACHINE_POOL {
        let mut sides = change.old().into_iter().chain([change.current()]);
        return sides.any(|side| owned_pool(side) != Ok(None));
    }
    [AZURE_MACHINE_POOL, CAPI_CLUSTER].contains(&kind)
        || is_bootstrap_config(change)
        || deleted_machine(change).is_some()
}

fn of_pool(transition: &Transition) -> Known<Vec<Effect>> {
    let pool = &transition.after;
    if is_going(pool)? {
        return Ok(vec![deletion(transition)?]);
    }
    if transition.before.is_none() {
        return Ok(vec![creation(pool)?]);
    }
    if let Some(why) = beyond_the_model(transition)? {
        let effect = Effect::unknown(pool.view, why);
        return Ok(vec![effect.because(transition.edits.all_paths())]);
    }
    let (fleet, model) = (Fleet::of(transition)?, ModelChange::of(transition)?);
    let (scaling, roll) = (
        Scaling::of(transition)?,
        roll_of(transition, &fleet, &model)?,
    );
    let mut effects = Vec::new();
    if let Some(roll) = &roll {
        effects.extend(of_roll(transition, &fleet, &model, roll)?);
    }
    effects.extend(scaling.effect(transition, &fleet, &model)?);
    effects.extend(of_leaving(transition)?);
    effects.extend(of_tags(transition, &model)?);
    effects.extend(leftovers::ignored(transition, &model, roll.as_ref())?);
    effects.extend(leftovers::unknown(transition));
    Ok(effects)
}

fn is_going(pool: &Pool) -> Known<bool> {
    let holders = [&pool.owner, &pool.workload]
        .map(|holder| Ok(holder.clone()?.is_some_and(|view| view.is_deleting())));
    known::any(holders.into_iter().chain([Ok(pool.view.is_deleting())]))
}

fn deletion(transition: &Transition) -> Known<Effect> {
    let fleet = Fleet::of(transition)?;
    let going = fleet.live + transition.leaving;
    let summary = format!(
        "CAPZ deletes the whole scale set, with {}{}",
        machines(going),
        fleet.caveat()
    );
    let paths = transition.changes.iter();
    Ok(
        Effect::new(Action::Delete, When::Now, transition.after.view, summary)
            .machines(Count::exactly(going))
            .because(paths.flat_map(|change| change.paths_in(meta::DELETED.pattern()))),
    )
}

fn creation(pool: &Pool) -> Known<Effect> {
    if pool.owner.clone()?.is_none() {
        let summary = "CAPZ makes a scale set once a MachinePool names the pool. \
                       None is in the change or the state";
        return Ok(Effect::new(Action::Create, When::Now, pool.view, summary));
    }
    let replicas = pool.replicas()?;
    let summary = format!("CAPZ makes a scale set with {}", machines(replicas));
    let effect = unless_halted(pool, Action::Create, summary)?;
    Ok(effect.machines(Count::exactly(replicas)))
}

fn unless_halted(pool: &Pool, action: Action, summary: String) -> Known<Effect> {
    let Some(halt) = pool.halt()? else {
        return Ok(Effect::new(action, When::Now, pool.view, summary));
    };
    let summary = format!("{summary}, but not while {}", halt.describe());
    Ok(Effect::new(action, When::Stalled, pool.view, summary))
}

/// Why nothing can be said of any edit of the pool.
fn beyond_the_model(transition: &Transition) -> Known<Option<&'static str>> {
    let paths = transition.edits.all_paths();
    if paths.is_empty() {
        return Ok(None);
    }
    if transition.edits.has(Touch::Topology) {
        return Ok(Some(
            "The Cluster's topology owns this pool, and may undo the edit. Make it in the \
             Cluster's spec.topology",
        ));
    }
    let reference = Path::from(owner::INFRASTRUCTURE.pattern());
    if paths.iter().any(|path| path.overlaps(&reference)) {
        return Ok(Some(
            "A MachinePool that changes its infrastructureRef is not modelled",
        ));
    }
    if transition.after.controller.version()? < Version(1, 11, 0) {
        return Ok(Some("What CAPZ does before v1.11.0 is not modelled"));
    }
    Ok(None)
}

fn roll_of(transition: &Transition, fleet: &Fleet, model: &ModelChange) -> Known<Option<Roll>> {
    let rolling = Rolling {
        pool: &transition.after,
        fleet,
        model,
        scaling: Scaling::of(transition)?,
    };
    rolling.roll()
}

fn of_roll(
    transition: &Transition,
    fleet: &Fleet,
    model: &ModelChange,
    roll: &Roll,
) -> Known<Vec<Effect>> {
    let pool = &transition.after;
    let because = causes(transition, model, roll)?;
    // Without the MachinePool, the replicas are a guess.
    let is_counted = pool.owner.clone()?.is_some();
    let count = |number| (is_counted && number > 0).then_some(Count::exactly(number));
    let mut effects = Vec::new();
    if roll.replaced > 0 {
        let summary = format!("{}{}", roll.summary, fleet.caveat());
        effects.push(Effect {
            machines: count(roll.replaced),
            is_restarted: transition.image.clone()? == ImageEdit::Changed,
            ..Effect::new(Action::Replace, roll.when, pool.view, summary).because(because.clone())
        });
    }
    if roll.left > 0 || (roll.replaced == 0 && !because.is_empty()) {
        let mut summary = roll.summary.clone();
        if roll.replaced > 0 {
            let left = machines(roll.left);
            summary = format!("CAPZ leaves {left} on the old spec, until someone deletes them");
        }
        effects.push(Effect {
            machines: count(roll.left),
            ..Effect::ignore(pool.view, summary).because(because)
        });
    }
    Ok(effects)
}

/// The edits that start the roll. One that was due has none.
fn causes(transition: &Transition, model: &ModelChange, roll: &Roll) -> Known<Vec<Path>> {
    let mut touches = model.others.clone();
    if transition.image.clone()? == ImageEdit::Changed {
        if transition.edits.has(Touch::Image) {
            touches.push(Touch::Image);
        } else {
            touches.extend([Touch::Version, Touch::WindowsVersion]);
        }
    }
    let direct = transition.edits.paths(&touches);
    let indirect = transition
        .edits
        .paths(&[Touch::Image, Touch::Pace, Touch::Replicas]);
    if !direct.is_empty() || indirect.is_empty() || was_due(transition.earlier(), roll)? {
        return Ok(direct);
    }
    Ok(indirect)
}

fn was_due(before: &Pool, roll: &Roll) -> Known<bool> {
    let unchanged = Transition::unchanged(before);
    let due = roll_of(
        &unchanged,
        &Fleet::of(&unchanged)?,
        &ModelChange::of(&unchanged)?,
    )?;
    let is_no_sooner = |due: &Roll| due.when == When::Now || roll.when != When::Now;
    Ok(due.is_some_and(|due| due.replaced >= roll.replaced && is_no_sooner(&due)))
}

fn of_leaving(transition: &Transition) -> Known<Option<Effect>> {
    let (pool, leaving) = (&transition.after, transition.leaving);
    if leaving == 0 {
        return Ok(None);
    }
    let (action, then) = if pool.is_under(Hold::Autoscaler)? {
        (Action::Delete, "leaves it to the autoscaler to add others")
    } else {
        (Action::Replace, "scales back up")
    };
    let summary = format!("CAPZ deletes the VM of {}, and {then}", machines(leaving));
    let effect = Effect::new(action, When::Now, pool.view, summary);
    Ok(Some(
        effect
            .machines(Count::exactly(leaving))
            .because([meta::DELETED.pattern().into()]),
    ))
}

fn of_tags(transition: &Transition, model: &ModelChange) -> Known<Option<Effect>> {
    if !transition.edits.has(Touch::Tags) || model.others.contains(&Touch::Tags) {
        return Ok(None);
    }
    let summary = "CAPZ changes the tags of the scale set, and replaces no machine for that";
    let effect = unless_halted(&transition.after, Action::Update, summary.to_owned())?;
    Ok(Some(effect.because(transition.edits.paths(&[Touch::Tags]))))
}

fn one_for_each_action(effects: Vec<Effect>) -> Vec<Effect> {
    let mut merged: Vec<Effect> = Vec::new();
    for effect in effects {
        match merged.iter_mut().find(|own| own.action == effect.action) {
            Some(own) => *own = merge(own.clone(), effect),
            None => merged.push(effect),
        }
    }
    merged
}

/// Where one is due now and the other stalls, the number is of the machines that go now.
fn merge(mut lead: Effect, mut other: Effect) -> Effect {
    if lead.when != other.when && other.when == Some(When::Now) {
        std::mem::swap(&mut lead, &mut other);
    }
    if lead.when == other.when
        && let Some((own, more)) = lead.machines.zip(other.machines)
    {
        lead.machines = Some(Count::exactly(own.most + more.most));
    }
    if !lead.summary.contains(&other.summary) {
        lead.summary = format!("{}. {}", lead.summary, other.summary);
    }
    lead.is_restarted |= other.is_restarted;
    lead.advice = lead.advice.or(other.advice);
    lead.missing = lead.missing.or(other.missing);
    lead.because(other.because)
}
