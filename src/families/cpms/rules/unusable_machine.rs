//! `cpms/unusable-machine`: a master that the operator cannot read or place.

use crate::families::common::machine_api::INFRASTRUCTURE;
use crate::families::cpms::controller::{ControlPlane, Defect, Replica, UNUSABLE_MACHINE};
use crate::families::cpms::kinds::SUBJECTS;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Severity};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: UNUSABLE_MACHINE,
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: &[INFRASTRUCTURE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The operator cannot read a master, or cannot tell its index",
            cause: "Its provider spec is missing, does not decode or is of another platform. Or \
                    its name ends in no number, which is the index, and its failure domain belongs \
                    to no index or to several.",
            consequence: "The operator fails on every pass, and can replace no master, not even a \
                          dead one.",
            remedy: "Correct the Machine's provider spec so that it describes the instance. For a \
                     master with no index, list its failure domain in the set, or replace it by \
                     hand with one whose name ends in a free index.",
        },
    },
    subjects: |plane| plane.each_master(),
    causes: &[
        Cause {
            id: "provider-spec",
            test: |plane| defects(plane, unreadable),
        },
        Cause {
            id: "no-index",
            test: |plane| defects(plane, without_index),
        },
        Cause {
            id: "ambiguous-index",
            test: |plane| defects(plane, ambiguous),
        },
    ],
};

/// `word` keeps the fault if the defect is of its cause.
fn defects(plane: &ControlPlane, word: fn(&Defect, Fault) -> Option<Fault>) -> Known<Faults> {
    let fault = |master: &Replica| {
        let Some(defect) = master.defect.clone()? else {
            return Ok(None);
        };
        let summary = format!("The operator cannot use the master: {defect}");
        Ok(word(
            &defect,
            plane.fault(Severity::Error, master.view, summary),
        ))
    };
    Ok(plane.of_masters(plane.pass.assessed()?.iter().map(fault)))
}

fn unreadable(defect: &Defect, fault: Fault) -> Option<Fault> {
    let is_of_spec = !matches!(defect, Defect::NoIndex | Defect::AmbiguousIndex);
    is_of_spec.then(|| {
        fault.remedy("Correct the Machine's provider spec, so that it describes the instance.")
    })
}

fn without_index(defect: &Defect, fault: Fault) -> Option<Fault> {
    (*defect == Defect::NoIndex).then(|| {
        fault.remedy(
            "List its failure domain in the set, or replace it by hand with a master whose name \
             ends in a free index, such as -3.",
        )
    })
}

fn ambiguous(defect: &Defect, fault: Fault) -> Option<Fault> {
    (*defect == Defect::AmbiguousIndex).then(|| {
        let fault = fault.consequence(
            "The operator picks its index at random on each pass. It may see one index empty and \
             another doubled, and create or delete a master.",
        );
        fault.remedy("Replace it by hand with a master whose name ends in a free index.")
    })
}
