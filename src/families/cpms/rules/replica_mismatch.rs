//! `cpms/replica-mismatch`: more or fewer indexes than replicas.

use crate::families::common::machine_api::INFRASTRUCTURE;
use crate::families::cpms::controller::ControlPlane;
use crate::families::cpms::kinds::SUBJECTS;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Fault, Known, Severity, When};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/replica-mismatch",
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: &[INFRASTRUCTURE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The masters fill more or fewer indexes than the set has replicas",
            cause: "A master was added or deleted by hand. An index is the number that ends a \
                    master's name.",
            consequence: "With too many, the operator goes Degraded (ExcessIndexes) and replaces \
                          nothing. With too few, it creates a master for each missing index, under \
                          either strategy.",
            remedy: "Delete the master that is one too many, once etcd is healthy. Or check that \
                     the template is right for the one that will be created.",
        },
    },
    subjects: |plane| plane.one(),
    causes: &[
        Cause {
            id: "too-many",
            test: too_many,
        },
        Cause {
            id: "too-few",
            test: too_few,
        },
    ],
};

fn too_many(plane: &ControlPlane) -> Known<Faults> {
    if !plane.pass.has_excess_indexes()? {
        return Ok(Faults::none());
    }
    let fault = mismatch(plane, Severity::Error)?
        .consequence("The operator goes Degraded (ExcessIndexes) and replaces nothing.")
        .remedy(
            "Check that every etcd member is healthy. Then delete the master that is one too many, \
             and let that deletion finish before any other.",
        );
    Ok(fault.into())
}

fn too_few(plane: &ControlPlane) -> Known<Faults> {
    if plane.pass.shortfall()? == 0 {
        return Ok(Faults::none());
    }
    let fault = mismatch(plane, Severity::Warning)?;
    let creation = plane.effect_on(plane.set).and_then(|effect| effect.when);
    if creation == Some(When::Stalled) {
        let fault = fault
            .consequence("The operator has stopped, so the control plane stays short of a master.")
            .remedy("Clear what cpms/operator-stalled or cpms/unmanaged-master reports.");
        return Ok(fault.into());
    }
    let consequence = if plane.is_active() {
        "The operator creates a master for each missing index, under either strategy."
    } else {
        "The ControlPlaneMachineSet is Inactive, so nothing creates the missing master until it \
         is made Active."
    };
    let remedy = "Check that the template is right for the new master.";
    Ok(fault.consequence(consequence).remedy(remedy).into())
}

fn mismatch(plane: &ControlPlane, severity: Severity) -> Known<Fault> {
    let (indexes, replicas) = (plane.pass.indexes()?, plane.pass.desired.replicas.clone()?);
    let summary = format!(
        "The ControlPlaneMachineSet asks for {replicas} masters, but there are {} (with the \
         indexes {})",
        indexes.len(),
        some_of(indexes.keys().map(i32::to_string), 8)
    );
    Ok(plane.fault(severity, plane.set, summary))
}
