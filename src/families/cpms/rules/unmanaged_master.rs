//! `cpms/unmanaged-master`: a part of the control plane that the set does not own.

use crate::families::common::kubernetes::NODE;
use crate::families::cpms::controller::{ControlPlane, stalls};
use crate::families::cpms::kinds::SUBJECTS;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Known, Severity, View};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/unmanaged-master",
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: &[NODE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A control plane Node or Machine is outside the set",
            cause: "A control plane Node has no Machine that the set's selector matches, or a \
                    master's labels miss the selector.",
            consequence: "The operator goes Degraded (UnmanagedNodes) and replaces nothing.",
            remedy: "Give the Machine the labels of the set's selector, or create the Node's \
                     Machine. Delete a Node only if its instance and its etcd member are gone.",
        },
    },
    subjects: |plane| plane.one(),
    causes: &[
        Cause {
            id: "machine",
            test: machines,
        },
        Cause {
            id: "node",
            test: nodes,
        },
    ],
};

fn machines(plane: &ControlPlane) -> Known<Faults> {
    let observed = &plane.pass.observed;
    let fault = |stray: Known<View>| {
        let summary = "The Machine is a master, but the ControlPlaneMachineSet's selector does \
                       not match its labels";
        Ok(plane.fault(Severity::Error, stray?, summary).remedy(
            "Give the Machine the labels of the set's spec.selector. Try that with `kubectl drift \
             plan` first: once it is in the set, it is replaced if it differs from the template.",
        ))
    };
    let faults: Faults = observed.strays.iter().cloned().map(fault).collect();
    Ok(faults.lacking(observed.has_every_master().err()))
}

fn nodes(plane: &ControlPlane) -> Known<Faults> {
    let observed = &plane.pass.observed;
    if !stalls::expects_nodes(observed)? {
        return Ok(Faults::none());
    }
    let fault = |node: Known<View>| {
        let summary = "The control plane Node belongs to no Machine that the \
                       ControlPlaneMachineSet selects";
        let fault = plane.fault(Severity::Error, node?, summary);
        if observed.is_masterless == Ok(true) {
            return Ok(fault.remedy(
                "Keep the Node. The set has no Machine at all: see cpms/operator-stalled.",
            ));
        }
        Ok(fault)
    };
    let unmanaged = stalls::unmanaged_nodes(observed).into_iter();
    let faults: Faults = unmanaged.map(fault).collect();
    Ok(faults.lacking(observed.nodes.complete.clone().err()))
}
