//! A final ShootState must hold the shoot's Machines.

use crate::families::gardener::controller::machines::{has_vm, saved_names};
use crate::families::gardener::controller::saved::{self, missing_entry};
use crate::families::gardener::kinds::{CLUSTER, MACHINE, SHOOT, SHOOT_STATE};
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::{count, some_of};
use crate::model::{Fault, Known, Severity, View, known};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/machine-state-incomplete",
        run_by: RunBy::AuditAndPreflight,
        subjects: &[SHOOT_STATE],
        evidence: &[SHOOT, CLUSTER, MACHINE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A ShootState does not hold the shoot's machines",
            cause: "Its machine state does not decode, was overwritten with nothing, or misses \
                    a Machine that existed.",
            consequence: "The destination deletes each VM that has no Machine, without draining \
                          its node.",
            remedy: "Take the `machine-state` entry from an earlier backup before the restore \
                     goes on.",
        },
    },
    subjects: saved::final_states,
    causes: &[
        Cause {
            id: "undecodable",
            test: undecodable,
        },
        Cause {
            id: "empty",
            test: empty,
        },
        Cause {
            id: "machine-left-out",
            test: machine_left_out,
        },
    ],
};

fn undecodable(shoot: &Shoot) -> Known<Faults> {
    let state = saved::required(shoot)?;
    Ok(Faults::when(saved_names(state)?.is_none(), || {
        whole(
            shoot,
            state,
            "The ShootState's record of the machines (machine-state) does not decode",
        )
        .consequence("The Worker's restore fails.")
    }))
}

fn empty(shoot: &Shoot) -> Known<Faults> {
    let state = saved::required(shoot)?;
    if saved_names(state)?.is_none_or(|names| !names.is_empty()) {
        return Ok(Faults::none());
    }
    saved::unstripped(state)?;
    let summary = "The ShootState holds no machine, though the shoot has workers and is awake";
    Ok(Faults::when(shoot.should_have_machines()?, || {
        whole(shoot, state, summary)
    }))
}

fn whole(shoot: &Shoot, state: View, summary: &str) -> Fault {
    let entry = missing_entry("spec.gardener", "machine-state");
    shoot
        .fault(shoot.on_restore(), state, summary)
        .differences([entry])
}

fn machine_left_out(shoot: &Shoot) -> Known<Faults> {
    let state = saved::required(shoot)?;
    let Some(names) = saved_names(state)? else {
        return Ok(Faults::none());
    };
    if names.is_empty() {
        saved::unstripped(state)?;
        shoot.object()?;
    }
    let (machines, hidden) = shoot.on_seeds(MACHINE).split();
    let unsaved = machines
        .into_iter()
        .filter(|machine| !names.contains(&machine.name()));
    let (lost, doubts) = known::partition(unsaved.map(|machine| {
        Ok(known::all([has_vm(machine), saved::predates(machine, state)])?.then_some(machine))
    }));
    let faults = Faults::when(!lost.is_empty(), || {
        let names = || lost.iter().map(|machine| machine.name());
        let summary = format!(
            "The ShootState's record of the machines lacks {}: {}",
            count(lost.len(), "Machine"),
            some_of(names(), 3)
        );
        shoot
            .fault(Severity::Warning, state, summary)
            .differences(names().map(|name| missing_entry("spec.gardener.machine-state", name)))
            .related(lost.iter().copied())
    });
    Ok(faults.lacking(doubts).lacking(hidden))
}
