//! From a world and a change to a plan.

use super::lay::{Laid, lay};
use super::operation::Request;
use super::place::{Named, place};
use super::result::Plan;
use super::schemas::Schemas;
use super::server::Servers;
use super::{effects, findings};
use crate::audit::{Audit, Options, audit_after};
use crate::compare::schema::OutlineError;
use crate::families::FAMILIES;
use crate::model::{Cluster, Effect, Finding, Key, Kind, Obj, Problem, State, World};
use crate::source::live::Sessions;
use std::collections::{BTreeMap, BTreeSet};

/// Live clusters are asked `side_by_side` at a time, and only for reads and dry runs.
pub async fn plan(
    mut world: World,
    sessions: &Sessions,
    side_by_side: usize,
    request: &Request,
    options: &Options,
) -> Result<Plan, OutlineError> {
    // Against no state at all, every edit would read as a faulty creation.
    let has_state =
        |cluster: &Cluster| cluster.answered || cluster.stored_objects().next().is_some();
    if !world.problems.is_empty() && !world.clusters.iter().any(has_state) {
        return Ok(unplanned(world, Vec::new()));
    }
    let schemas = Schemas::load()?;
    let mut servers = Servers::of(&world, sessions, side_by_side);
    let mut named = Named::take_from(&mut world, &request.operations);
    servers.look_up(request, &mut named, &mut world).await;
    let placed = match place(&world, named, request) {
        Ok(placed) => placed,
        Err(problems) => return Ok(unplanned(world, problems)),
    };
    let answers = servers.dry_runs(&placed, request, &schemas).await;
    let laid = lay(world, &placed, answers, request, &schemas);
    Ok(judge(laid, request, options))
}

/// The result for a change that cannot be used: nothing is planned from a part of it.
pub fn unplanned(world: World, problems: Vec<Problem>) -> Plan {
    Plan {
        audit: Audit {
            problems: [problems, world.problems.clone()].concat(),
            notes: world.notes.clone(),
            ..Audit::default()
        },
        world,
        changes: Vec::new(),
        effects: Vec::new(),
        resolved: Vec::new(),
        restatements: BTreeSet::new(),
        accepted: Vec::new(),
        is_made: false,
    }
}

fn judge(laid: Laid, request: &Request, options: &Options) -> Plan {
    let state = State {
        before: &laid.before,
        after: &laid.after,
        changes: &laid.changes,
    };
    let audits = || {
        let after = audit_after(state, options);
        (findings::audit_before(state, options, &after), after)
    };
    let (mut effects, (before, mut after)) =
        rayon::join(|| effects::of(state, laid.doubts), audits);

    let resolved = findings::keep_news(&before, &mut after);
    let bare: Vec<Effect> = effects
        .iter()
        .map(|planned| planned.effect.clone())
        .collect();
    let restates = |finding: &&Finding| {
        FAMILIES
            .iter()
            .any(|family| family.restates(finding, &bare))
    };
    let restatements = after
        .findings
        .iter()
        .filter(restates)
        .map(Finding::identity)
        .collect();
    let in_change: BTreeMap<Key, &Obj> = laid
        .entries
        .iter()
        .map(|entry| (entry.object.key(), &entry.object))
        .collect();
    let found = after
        .findings
        .iter_mut()
        .map(|finding| &mut finding.fault.object);
    // What the change writes is mended in the change's file.
    for object in found.chain(effects.iter_mut().map(|planned| &mut planned.effect.object)) {
        if let Some(written) = in_change.get(&object.key()) {
            *object = Obj::clone(written);
        }
    }
    add_problems(&laid.before, &before, &mut after);
    Plan {
        world: laid.after,
        audit: after,
        changes: laid.entries,
        effects,
        resolved,
        restatements,
        accepted: request.accepted.clone(),
        is_made: true,
    }
}

/// An audit counts what its rules needed. A plan needs every subject, whatever the rules, and a
/// state that is more than what the change creates.
fn add_problems(state: &World, before: &Audit, after: &mut Audit) {
    let hides_subjects = |problem: &&Problem| {
        let is_beyond_role = |kind: &Kind| problem.is_forbidden && kind.reserved_to().is_some();
        let mut kinds = problem.kinds.iter();
        kinds.any(|kind| kind.info().subject && !is_beyond_role(kind))
    };
    let mut more: Vec<&Problem> = state.problems.iter().filter(hides_subjects).collect();
    if state.stored_objects().next().is_none() {
        more.extend(&before.problems);
    }
    for problem in more {
        if !after.problems.contains(problem) {
            after.problems.push(problem.clone());
        }
    }
}
