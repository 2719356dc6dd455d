//! What unreadable input means for the result. It never lets a rule pass.

use super::{Audit, Options, RuleResult, SubjectResult};
use crate::families::Rule;
use crate::families::gardener::{self, Shoot};
use crate::model::printable::some_of;
use crate::model::{Cluster, Kind, Problem, Role, World};
use std::collections::BTreeSet;

/// In `preflight`: why the objects that a rule reads of this shoot may not all be here.
pub fn unreadable_for<'s>(
    shoot: &'s Shoot,
    rule: &'static Rule,
) -> impl Iterator<Item = String> + 's {
    let kinds = rule.subjects.iter().chain(
        rule.evidence
            .iter()
            .filter(|kind| **kind == Kind::Infrastructure),
    );
    // A ShootState counts only during a restore: before one, migrate will write it anew.
    let kinds = kinds.filter(|kind| **kind != Kind::ShootState || shoot.is_restoring());
    kinds.flat_map(move |kind| {
        let namespace = if kind.is_in_garden() {
            &shoot.namespace
        } else {
            &shoot.technical_id
        };
        shoot
            .world
            .clusters
            .iter()
            .filter_map(move |cluster| cluster.unreadable(*kind, Some(namespace)).cloned())
    })
}

pub fn weigh(world: &World, options: &Options, audit: &mut Audit) {
    if options.batch.is_none() {
        audit
            .checks
            .iter_mut()
            .for_each(|check| skip_where_subjects_are_hidden(world, check));
    }
    for problem in &world.problems {
        let is_fallback = |kind: &Kind| {
            options.batch.is_some() && problem.file.is_none() && FALLBACKS.contains(kind)
        };
        let misses = |check: &RuleResult| check.cells.iter().any(|cell| !cell.gaps.is_empty());
        let is_read = |kind: &Kind| {
            audit
                .checks
                .iter()
                .any(|check| needs(check, *kind) && (!is_fallback(kind) || misses(check)))
        };
        if problem.kinds.is_empty() || problem.kinds.iter().any(is_read) {
            audit.problems.push(problem.clone());
        } else if let Some(place) = problem.file.as_ref().or(problem.cluster.as_ref()) {
            audit
                .notes
                .push(format!("{place}: {}; no rule needed it", problem.message));
        }
    }
    if audit.shoots.as_ref().is_some_and(Vec::is_empty)
        && world.clusters.iter().any(Cluster::has_subjects)
    {
        explain_empty_batch(world, options, audit);
    }
    if world.clusters.iter().any(Cluster::has_subjects) {
        return;
    }
    if world.clusters.iter().any(|cluster| cluster.answered) {
        audit.notes.extend(audit.problems.is_empty().then(|| {
            "the cluster answered, and holds nothing that the selected rules judge".to_owned()
        }));
    } else if !options.allow_empty {
        let places: BTreeSet<&str> = world
            .clusters
            .iter()
            .filter(|cluster| !cluster.is_live())
            .flat_map(|cluster| &cluster.sources)
            .map(|source| source.place.as_str())
            .collect();
        if !places.is_empty() || audit.problems.is_empty() {
            audit.problems.push(Problem::new(format!(
                "nothing to audit in {}: no Machine, MachineSet, ControlPlaneMachineSet, AzureMachinePool, Shoot, ShootState, or Gardener Cluster or Infrastructure",
                some_of(places, 20)
            )));
        }
    }
}

/// An emptied seed is a result. A source that shows no Clusters at all is the wrong input.
fn explain_empty_batch(world: &World, options: &Options, audit: &mut Audit) {
    let sources: Vec<&Cluster> = world
        .clusters
        .iter()
        .filter(|cluster| cluster.role == Some(Role::SourceSeed))
        .collect();
    let is_known = match &sources[..] {
        [] => world
            .all(Kind::Shoot)
            .chain(world.all(Kind::GardenerCluster))
            .next()
            .is_some(),
        _ => sources
            .iter()
            .any(|source| source.is_complete(Kind::GardenerCluster, None)),
    };
    if is_known || options.allow_empty {
        audit.notes.push("no shoot is left to move".into());
    } else if audit.problems.is_empty() {
        audit.problems.push(Problem::new(
            "no shoot to judge: it takes the source seed's Clusters, the garden's Shoots alone, or --shoot",
        ));
    }
}

/// A viewer of a garden is often refused these. Before a move they matter only if a rule misses them.
const FALLBACKS: [Kind; 3] = [
    Kind::ShootState,
    Kind::ControllerDeployment,
    Kind::NamespacedCloudProfile,
];

/// A rule needs its subjects always, and its other evidence only if it has subjects.
fn needs(check: &RuleResult, kind: Kind) -> bool {
    let has_subjects = check.cells.iter().any(|cell| cell.subjects > 0);
    check.rule.subjects.contains(&kind) || (has_subjects && check.rule.evidence.contains(&kind))
}

fn skip_where_subjects_are_hidden(world: &World, check: &mut RuleResult) {
    for cluster in &world.clusters {
        let namespace = |kind: Kind| {
            cluster
                .scope
                .as_deref()
                .or(kind.home().filter(|_| check.rule.family() == "cpms"))
        };
        let Some(why) = check
            .rule
            .subjects
            .iter()
            .find_map(|kind| cluster.unreadable(*kind, namespace(*kind)))
        else {
            continue;
        };
        match check
            .cells
            .iter_mut()
            .find(|cell| *cell.scope == *cluster.name)
        {
            Some(cell) => cell.gaps = vec![why.clone()],
            None => check.cells.push(SubjectResult {
                scope: cluster.name.to_string(),
                subjects: 0,
                worst: None,
                gaps: vec![why.clone()],
            }),
        }
    }
}

/// The live seeds and namespaces whose Secrets can show what a final ShootState lacks.
pub fn secrets_wanted(world: &World) -> Vec<(String, String)> {
    let shoots = gardener::analyse(world);
    let wanting = shoots
        .iter()
        .filter(|shoot| shoot.final_state().is_some() && shoot.in_scope());
    wanting
        .flat_map(|shoot| {
            shoot
                .seeds
                .iter()
                .filter(|seed| seed.is_live())
                .map(|seed| (seed.name.to_string(), shoot.technical_id.clone()))
        })
        .collect()
}
