//! A move must not replace a shoot's nodes.

use super::subjects::moved_with_workers;
use crate::families::gardener::controller::machines::owner;
use crate::families::gardener::history::journey::Journey;
use crate::families::gardener::history::nodes::{Group, Nodes, deployment_of};
use crate::families::gardener::kinds::{
    INFRASTRUCTURE, MACHINE, MACHINE_DEPLOYMENT, MACHINE_SET, SHOOTS, WORKER, machine,
};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Era, Fault, Known, Severity, View, known};

pub const RULE: Rule<Journey> = Rule {
    info: RuleInfo {
        id: "moved/machines-replaced",
        run_by: RunBy::Diff,
        subjects: SHOOTS,
        evidence: &[
            MACHINE,
            MACHINE_SET,
            MACHINE_DEPLOYMENT,
            WORKER,
            INFRASTRUCTURE,
        ],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A moved shoot's nodes were replaced, and no edit of the Shoot explains it",
            cause: "The restore did not find the saved Machines, or built another machine class \
                    than they were made from. If only some nodes are new, a health check may \
                    also have replaced them.",
            consequence: "Their pods are moved and their local data is lost. A rollout that has \
                          begun goes on through the pool.",
            remedy: "Before the next shoot is moved, run `kubectl drift preflight` on the earlier \
                     state: cpm/move-rolls-nodes names the known causes. Look in the cloud for \
                     VMs that no Machine owns.",
        },
    },
    subjects: moved_with_workers,
    causes: &[Cause {
        id: "unexplained-replacement",
        test: unexplained,
    }],
};

/// What became of one MachineDeployment's nodes.
struct Roll<'w> {
    severity: Severity,
    /// "2 of 3 in main-z1".
    extent: String,
    came: Vec<View<'w>>,
    may_be_explained: bool,
}

fn unexplained(journey: &Journey) -> Known<Faults> {
    let (nodes, object) = (Nodes::of(journey), journey.sides.new.shoot.object()?);
    let (rolls, doubts) = known::partition(nodes.groups.iter().map(|own| judge(journey, own)));
    let fault = rolls
        .iter()
        .map(|roll| roll.severity)
        .max()
        .map(|severity| {
            let extents = some_of(rolls.iter().map(|roll| &roll.extent), 6);
            let mut summary = format!("Nodes were replaced: {extents}");
            if rolls.iter().any(|roll| roll.may_be_explained) {
                summary.push_str(". An edit that is hidden or not modelled may explain it");
            }
            let came = rolls.iter().flat_map(|roll| roll.came.iter().copied());
            Fault::new(severity, object, summary).related(came)
        });
    let mut faults = Faults::from(fault).lacking(doubts);
    for era in Era::BOTH {
        let side = journey.sides.of(era);
        if side.shoot.should_have_machines() != Ok(false) || !nodes.machines.is_empty() {
            faults = faults.lacking(journey.shows_absence(era, MACHINE).err());
        }
    }
    // Under the same name, only the id tells another VM.
    let staying = nodes.machines.iter().filter_map(|pair| pair.both());
    let ids = staying.flat_map(|both| [both.old, both.new]);
    Ok(faults.lacking(ids.filter_map(|own| own.get(machine::PROVIDER_ID).err())))
}

fn judge<'w>(journey: &Journey<'w>, group: &Group<'w>) -> Known<Option<Roll<'w>>> {
    if group.because.as_ref().is_ok_and(|paths| !paths.is_empty()) {
        return Ok(None);
    }
    let deployment = group.deployment.clone()?;
    let mut earlier = journey.sides.old.objects(MACHINE);
    earlier.retain(|own| {
        !own.is_deleting() && !deployment_of(*own).is_ok_and(|name| name != deployment)
    });
    let replaced = group.shifts.iter().filter(|shift| shift.is_replacement());
    let replaced = replaced.count();
    let came: Vec<View> = group
        .shifts
        .iter()
        .filter_map(|shift| shift.came())
        .collect();
    // A new pool or zone has new sets, and nothing to roll.
    let has_begun = known::all([
        Ok(!earlier.is_empty()),
        known::any(
            came.iter()
                .map(|own| is_in_new_set(journey, *own, &earlier)),
        ),
    ]);
    if replaced == 0 && !has_begun.clone()? {
        return Ok(None);
    }
    let is_rollout = has_begun == Ok(true) || replaced == earlier.len();
    let name = deployment.strip_prefix(&format!("{}-", journey.sides.new.shoot.technical_id));
    let name = name.unwrap_or(deployment);
    let extent = if replaced == 0 {
        format!("a rollout has begun in {name}")
    } else {
        format!("{replaced} of {} in {name}", earlier.len())
    };
    Ok(Some(Roll {
        severity: Severity::error_if(is_rollout && group.because.is_ok()),
        extent,
        came,
        may_be_explained: group.because.is_err(),
    }))
}

fn is_in_new_set(journey: &Journey, object: View, earlier: &[View]) -> Known<bool> {
    let Some(name) = owner(object, MACHINE_SET)? else {
        return Ok(false);
    };
    let old = &journey.sides.old;
    if old
        .objects(MACHINE_SET)
        .iter()
        .any(|set| set.name() == name)
    {
        return Ok(false);
    }
    if old.lists(MACHINE_SET).is_err() {
        // Then only the old Machines tell which sets there were.
        for own in earlier {
            if owner(*own, MACHINE_SET)?.is_none() {
                old.lists(MACHINE_SET)?;
            }
        }
    }
    known::all(
        earlier
            .iter()
            .map(|own| Ok(owner(*own, MACHINE_SET)? != Some(name))),
    )
}
