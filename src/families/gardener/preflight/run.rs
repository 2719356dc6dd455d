//! Judges a batch shoot by shoot, because each `go` takes a slot from those after it.

use super::batch::{Route, names};
use super::migration::Migration;
use super::overview;
use super::slots::Slots;
use crate::families::gardener::garden::present;
use crate::families::gardener::join;
use crate::families::gardener::kinds::{CLUSTER, SHOOT, SHOOTS};
use crate::families::gardener::shoot::Shoot;
use crate::families::{Batch, Candidate, Judging, Verdict};
use crate::model::{Assume, Cluster, Missing, Need, Problem, Role, Scope, Subject, World};

const WRONG_SEEDS: Need = Need {
    what: "the seeds that were given are not those of this move",
    how: "Check --source-seed, --destination-seed and --to.",
};

/// `apply` runs the rules on one move.
pub fn judge(
    world: &World,
    batch: &Batch,
    judging: &mut Judging,
    apply: fn(&Migration, &Subject, &mut Judging),
) {
    let (shoots, route) = (join::shoots(world), Route::of(world, batch));
    for wanted in &batch.shoots {
        if !shoots.iter().any(|shoot| names(wanted, shoot)) {
            let message = format!("the shoot {wanted} is not in the input");
            judging.problems.push(Problem::new(message));
        }
    }
    let doubt = match route.mistake() {
        Ok(None) => None,
        Ok(Some(message)) => {
            judging.problems.push(Problem::new(message));
            Some(WRONG_SEEDS.missing())
        }
        Err(missing) => Some(missing),
    };
    let mut slots = Slots::of(&shoots);
    for shoot in shoots {
        let is_included = route.includes(&shoot);
        if is_included == Ok(false) || !shoot.in_scope() {
            continue;
        }
        let (shoot, first) = (&route.direct(shoot), judging.judgements.len());
        let subject = shoot.subject();
        let occupancy = slots.beside(shoot);
        let migration = Migration { shoot, occupancy };
        // What is wrong with a shoot that may be none of this move's is no finding.
        if is_included.is_ok() {
            apply(&migration, &subject, judging);
        }
        judging.show(|| [overview::of_move(&migration)]);
        if let Some(missing) = is_included.err().or_else(|| hidden_shoot(shoot)) {
            for rule in judging.question.rules {
                judging.lack(rule, &subject, missing.clone());
            }
        }
        match judging.conclude(&subject, candidate(shoot, doubt.clone())) {
            Verdict::Go => slots.reserve(shoot),
            Verdict::Unknown => {
                let mut lacking = judging.judgements[first..]
                    .iter()
                    .flat_map(|own| &own.missing);
                // Unmasked, it might be a `go`.
                if let Some(mask) = lacking.find(|missing| matches!(missing, Missing::Masked(_))) {
                    slots.add_unplaced(mask.clone());
                }
            }
            Verdict::NoGo => {}
        }
    }
    if judging.shoots.is_empty() && world.clusters.iter().any(Cluster::has_subjects) {
        explain_empty_batch(world, judging);
    }
}

fn candidate(shoot: &Shoot, doubt: Option<Missing>) -> Candidate {
    let phase = shoot.phase().map(|phase| Some(phase.name()));
    let destination = shoot.restoring_seed().map(|seed| Some(seed.to_owned()));
    Candidate {
        namespace: shoot.namespace.clone(),
        name: shoot.name.clone(),
        phase: phase.or_assume(None, "it is only shown"),
        destination: destination.or_assume(None, "it is only shown"),
        doubt,
    }
}

/// A copy lags, so it clears no move if the garden's Shoot could not be read. Nor does a Shoot
/// whose seed could not say what it holds.
fn hidden_shoot(shoot: &Shoot) -> Option<Missing> {
    if shoot.in_garden().is_none()
        && let Err(missing) = shoot.garden.is_readable(SHOOT, Scope::In(&shoot.namespace))
    {
        return Some(missing);
    }
    let mut seeds = shoot.possible_seeds();
    seeds.find_map(|seed| seed.is_readable(CLUSTER, Scope::Everywhere).err())
}

/// An emptied seed is a result. A source that shows no Clusters at all is the wrong input.
fn explain_empty_batch(world: &World, judging: &mut Judging) {
    let clusters = || world.clusters.iter();
    let mut sources = clusters()
        .filter(|cluster| cluster.role == Some(Role::SourceSeed))
        .peekable();
    let is_known = if sources.peek().is_some() {
        sources.any(|source| source.covers(CLUSTER, Scope::Everywhere).is_ok())
    } else {
        clusters().any(|cluster| {
            SHOOTS
                .iter()
                .any(|kind| !present(cluster, *kind).is_empty())
        })
    };
    if is_known || judging.question.allow_empty {
        if judging.problems.is_empty() {
            judging.notes.push("no shoot is left to move".into());
        }
    } else if judging.problems.is_empty() && world.problems.is_empty() {
        judging.problems.push(Problem::new(
            "no shoot to judge: give a --source-seed that shows its Clusters, or a --garden with \
             its Shoots and no --source-seed, or name shoots with --shoot",
        ));
    }
}
