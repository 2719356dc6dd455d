//! `cpms/operator-stalled`: an operator that waits for a person.

use crate::families::common::machine_api::machine;
use crate::families::cpms::controller::{ControlPlane, OPERATOR_STALLED, Replica, stalls};
use crate::families::cpms::kinds::{SUBJECTS, WITH_NODES};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Fault, Known, Severity, known};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: OPERATOR_STALLED,
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: WITH_NODES,
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The operator has stopped, and waits for a person",
            cause: "A replacement failed (FailedReplacement), a master's Node is gone, no master \
                    is ready (NoReadyMachines), the set has no masters, an empty index has no \
                    failure domain, one index has two outdated masters, or the set's own status \
                    reports an error.",
            consequence: "No master is replaced until this is cleared. Then any rollout goes on.",
            remedy: "Each finding says what clears it. Delete no master that is ready unless the \
                     other etcd members are healthy.",
        },
    },
    subjects,
    causes: &[
        Cause {
            id: "failed-replacement",
            test: |plane| plane.judge_masters(failed_replacement),
        },
        Cause {
            id: "node-gone",
            test: |plane| plane.judge_masters(lost_node),
        },
        Cause {
            id: "none-ready",
            test: none_ready,
        },
        Cause {
            id: "masterless",
            test: masterless,
        },
        Cause {
            id: "unfillable-index",
            test: unfillable_index,
        },
        Cause {
            id: "crowded-index",
            test: crowded_index,
        },
        Cause {
            id: "reported-error",
            test: reported_error,
        },
    ],
};

/// Before installation no operator runs.
fn subjects(plane: &ControlPlane) -> Known<usize> {
    let observed = &plane.pass.observed;
    let is_to_be_installed = !observed.masters.is_empty()
        && observed.is_installed == Ok(false)
        && observed.reported_error == Ok(None);
    Ok(usize::from(!is_to_be_installed))
}

fn failed_replacement(plane: &ControlPlane, master: &Replica) -> Known<Option<Fault>> {
    if !stalls::is_failed_replacement(&plane.pass, master)? {
        return Ok(None);
    }
    let error = master.error()?.unwrap_or_default();
    let summary = format!("The replacement for a master failed: {error}");
    Ok(Some(
        plane.fault(Severity::Error, master.view, summary).remedy(
            "Mend the cause of that error, which is usually in the template. Then delete this \
             failed Machine, not the master that it was to replace.",
        ),
    ))
}

fn lost_node(plane: &ControlPlane, master: &Replica) -> Known<Option<Fault>> {
    if !stalls::has_lost_its_node(&plane.pass, master)? {
        return Ok(None);
    }
    let node = master.view.require(machine::NODE_NAME)?;
    let summary = format!("The master's Node {node} does not exist");
    Ok(Some(
        plane.fault(Severity::Error, master.view, summary).remedy(
            "If the instance runs, restart its kubelet so that the Node registers again. If it is \
             gone, check that the other etcd members are healthy, and delete the Machine.",
        ),
    ))
}

fn on_set(plane: &ControlPlane, summary: impl Into<String>) -> Fault {
    plane.fault(Severity::Error, plane.set, summary)
}

fn none_ready(plane: &ControlPlane) -> Known<Faults> {
    Ok(Faults::when(stalls::none_is_ready(&plane.pass)?, || {
        on_set(plane, "No master is ready").remedy(
            "Bring the masters' instances and Nodes back, or mend the Machines that do not show \
             them. Delete none.",
        )
    }))
}

fn masterless(plane: &ControlPlane) -> Known<Faults> {
    let is_masterless = plane.pass.observed.is_masterless.clone()?;
    Ok(Faults::when(is_masterless, || {
        on_set(
            plane,
            "The ControlPlaneMachineSet's selector matches no Machine",
        )
        .consequence(
            "The operator goes Degraded and creates no master. An installation waits for it \
                 in vain.",
        )
        .remedy(
            "On user-provisioned infrastructure, delete the set, or its manifest before \
                 installing. Anywhere else, restore the master Machines or their labels.",
        )
    }))
}

fn unfillable_index(plane: &ControlPlane) -> Known<Faults> {
    let fault = |index: i32| {
        let summary = format!(
            "A master is missing, and the operator has no failure domain for index {index}, which \
             it tries to fill"
        );
        on_set(plane, summary)
            .consequence(
                "It fails on every pass with \"failure domain is nil\", creates no master, and \
                 never gets to the higher indexes.",
            )
            .remedy("Create the missing master's Machine by hand, in the domain that has none.")
    };
    Ok(stalls::unfillable_index(&plane.pass)?.map(fault).into())
}

fn crowded_index(plane: &ControlPlane) -> Known<Faults> {
    let answers = plane.pass.judged()?.iter().map(|master| {
        let is_crowded = stalls::is_crowded(&plane.pass, master)?;
        Ok(is_crowded.then_some(master.view))
    });
    let (crowded, doubts) = known::partition(answers);
    let faults = Faults::when(!crowded.is_empty(), || {
        let names = some_of(crowded.iter().map(|master| master.name()), 4);
        on_set(
            plane,
            format!("Masters that are ready and outdated share an index: {names}"),
        )
        .related(crowded)
        .consequence(
            "The operator has no room for another master and no reason to delete either, so \
                 nothing in any index is replaced. It does not go Degraded.",
        )
        .remedy("Check that every etcd member is healthy, then delete one of the two Machines.")
    });
    Ok(faults.lacking(doubts))
}

fn reported_error(plane: &ControlPlane) -> Known<Faults> {
    let fault = |message| {
        on_set(plane, format!("The operator reports an error: {message}"))
            .remedy("Mend the cause of that error. It is often a value that a webhook refuses.")
    };
    let message = plane.pass.observed.reported_error.clone()?;
    Ok(message.map(fault).into())
}
