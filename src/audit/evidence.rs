//! What unreadable, empty or misaimed input means for the result. It never lets a rule pass.

use super::options::Options;
use super::results::{Audit, RuleResult};
use crate::families::{Judging, catalog};
use crate::model::printable::some_of;
use crate::model::{Cluster, Kind, Missing, Problem, Reach, Refusal, Scope, Subject, World};
use std::collections::{BTreeMap, BTreeSet};

/// A subject that could not be read makes no unit, so no rule would miss it by itself.
pub fn skip_where_subjects_are_hidden(world: &World, judging: &mut Judging) {
    skip_where_there_are_fragments(world, judging);
    if judging.question.batch.is_some() {
        return;
    }
    for cluster in &world.clusters {
        let scope = cluster
            .scope
            .as_deref()
            .map_or(Scope::Everywhere, Scope::MeantFor);
        for rule in judging.question.rules {
            // A rule on a controller that lives in one namespace needs no other.
            let home = rule.subjects.first().and_then(|kind| kind.info().only_in);
            let scope = if cluster.scope.is_none() {
                home.map_or(scope, Scope::MeantFor)
            } else {
                scope
            };
            for kind in rule.subjects {
                // The family skips the rule for those units that would have had such an object.
                if !world.is_beyond_role(cluster, *kind)
                    && let Err(missing) = cluster.is_readable(*kind, scope)
                {
                    judging.lack(rule, &Subject::Cluster(cluster.name.clone()), missing);
                }
            }
        }
    }
}

fn skip_where_there_are_fragments(world: &World, judging: &mut Judging) {
    for cluster in &world.clusters {
        for fragment in &cluster.fragments {
            for rule in judging.question.rules {
                if rule.subjects.contains(&fragment.kind) {
                    let missing = Missing::Fragment(Box::new(fragment.clone()));
                    judging.lack(rule, &Subject::Cluster(cluster.name.clone()), missing);
                }
            }
        }
    }
}

/// Keeps the problems that bear on the result, and says if there was nothing to audit.
pub fn weigh(world: &World, options: &Options, audit: &mut Audit) {
    for problem in &world.problems {
        let is_needed = |kind: &Kind| {
            if kind.reserved_to().is_some() && problem.file.is_none() {
                let is_read = |check: &RuleResult| check.rule.reads().any(|read| read == *kind);
                return !problem.is_forbidden && audit.checks.iter().any(is_read);
            }
            let has_fallback = audit.is_preflight()
                && problem.file.is_none()
                && kind.info().refusal == Refusal::ProblemIfMissed;
            audit
                .checks
                .iter()
                .any(|check| needs(check, *kind) && (!has_fallback || check.lacks_evidence()))
        };
        let is_of_role = problem.is_forbidden
            && problem
                .kinds
                .iter()
                .all(|kind| kind.reserved_to().is_some());
        if problem.kinds.is_empty() || problem.kinds.iter().any(is_needed) {
            audit.problems.push(problem.clone());
        } else if !is_of_role
            && let Some(place) = problem.file.as_ref().or(problem.cluster.as_ref())
        {
            audit
                .notes
                .push(format!("{place}: {}; no rule needed it", problem.message));
        }
    }
    audit.notes.extend(
        world
            .clusters
            .iter()
            .filter_map(|cluster| role_note(world, cluster)),
    );
    if audit.has_judged() || world.clusters.iter().any(has_subjects_in_scope) {
        return;
    }
    explain_emptiness(world, options, audit);
}

/// Names the kinds that the user's role does not have, and the roles that do.
fn role_note(world: &World, cluster: &Cluster) -> Option<String> {
    let mut by_role: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for kind in cluster.listings.keys() {
        if let Some(role) = kind.reserved_to()
            && world.is_beyond_role(cluster, *kind)
        {
            by_role.entry(role).or_default().push(kind.resource());
        }
    }
    if by_role.is_empty() {
        return None;
    }
    let parts = by_role
        .iter()
        .map(|(role, kinds)| format!("{}, which takes {role}", kinds.join(" and ")));
    Some(format!(
        "{}: this role may not list (403 Forbidden) {}. Any rule that needs them is skipped",
        cluster.name,
        Vec::from_iter(parts).join("; nor ")
    ))
}

/// A rule needs its subjects always, and its other evidence only if it has subjects.
fn needs(check: &RuleResult, kind: Kind) -> bool {
    let mut missing = check.missing();
    check.rule.subjects.contains(&kind)
        || (check.has_subjects() && check.rule.evidence.contains(&kind))
        || missing
            .any(|missing| matches!(missing, Missing::Kind { kind: missed, .. } if *missed == kind))
}

fn has_subjects_in_scope(cluster: &Cluster) -> bool {
    let Some(scope) = &cluster.scope else {
        return cluster.has_subjects();
    };
    cluster.stored_objects().any(|object| {
        let info = object.kind.info();
        let is_in_scope = if info.reach == Reach::Cluster {
            object.name == *scope
        } else {
            cluster.in_scope(&object.namespace)
        };
        info.subject && is_in_scope
    })
}

fn explain_emptiness(world: &World, options: &Options, audit: &mut Audit) {
    let scope = world
        .clusters
        .iter()
        .find_map(|cluster| cluster.scope.as_deref());
    let answered: Vec<&Cluster> = world
        .clusters
        .iter()
        .filter(|cluster| cluster.answered)
        .collect();
    let is_misaimed = |cluster: &Cluster| {
        if cluster.is_live() {
            cluster.has_scope == Some(false)
        } else {
            cluster.has_subjects()
        }
    };
    let may_have_scope = answered
        .iter()
        .any(|cluster| cluster.is_live() && !is_misaimed(cluster));
    let message = if let Some(namespace) = scope
        && !may_have_scope
        && world.clusters.iter().any(is_misaimed)
    {
        if answered.iter().any(|cluster| cluster.is_live()) {
            format!(
                "nothing to audit: there is no namespace {namespace}. Check -n, or leave it out"
            )
        } else {
            format!(
                "nothing to audit in the namespace {namespace}: the subjects lie in others. \
                 Check -n, or leave it out"
            )
        }
    } else if !answered.is_empty() {
        if audit.problems.is_empty() {
            let there = scope
                .map(|namespace| format!(" in the namespace {namespace}"))
                .unwrap_or_default();
            audit.notes.push(format!(
                "the cluster answered, and holds nothing{there} that the selected rules judge"
            ));
        }
        return;
    } else {
        let files = world.clusters.iter().flat_map(|cluster| &cluster.sources);
        let places: BTreeSet<&str> = files
            .filter(|source| !source.is_live)
            .map(|source| source.place.as_str())
            .collect();
        // A path that could not be read at all has been named, and says enough.
        let is_named = |place: &&str| {
            audit
                .problems
                .iter()
                .any(|problem| problem.file.as_deref() == Some(place))
        };
        if !audit.problems.is_empty() && places.iter().all(is_named) {
            return;
        }
        let subjects = catalog::kinds().iter().filter(|kind| kind.info().subject);
        let subjects: BTreeSet<&str> = subjects.map(|kind| kind.name()).collect();
        format!(
            "nothing to audit in {}: there is no object of a kind that the rules judge ({})",
            some_of(places, 20),
            some_of(subjects, usize::MAX)
        )
    };
    if !options.allow_empty {
        audit.problems.push(Problem::new(message));
    }
}
