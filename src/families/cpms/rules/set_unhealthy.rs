//! `cpms/set-unhealthy`: what the set's own conditions say.

use crate::families::common::machine_api::{CONTROL_PLANE_MACHINE_SET, explained};
use crate::families::cpms::controller::ControlPlane;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Known, Severity, View, condition, conditions};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/set-unhealthy",
        run_by: RunBy::Audit,
        subjects: &[CONTROL_PLANE_MACHINE_SET],
        evidence: &[],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The ControlPlaneMachineSet says that it is Degraded or not Available",
            cause: "The operator writes these conditions itself. They need neither the masters nor \
                    the template, so they can be read in a paste or an Insights archive.",
            consequence: "While the set is Degraded no master is replaced, not even a deleted one. \
                          While it is not Available an index has no ready master.",
            remedy: "Mend the cause that the condition gives. `oc describe controlplanemachineset \
                     cluster -n openshift-machine-api` shows it in full.",
        },
    },
    subjects: |plane| {
        Ok(usize::from(
            !plane.set.each_known(conditions::ALL).is_empty(),
        ))
    },
    causes: &[
        Cause {
            id: "degraded",
            test: degraded,
        },
        Cause {
            id: "unavailable",
            test: unavailable,
        },
    ],
};

fn degraded(plane: &ControlPlane) -> Known<Faults> {
    let Some(entry) = with_status(plane.set, "Degraded", "True")? else {
        return Ok(Faults::none());
    };
    let summary = format!("The ControlPlaneMachineSet is Degraded{}", quote(entry));
    let is_harmless = entry.is(explained::REASON, "MachinesAlreadyOwned");
    if is_harmless.or_assume(false, "any other reason is graver") {
        let fault = plane.fault(Severity::Warning, plane.set, summary);
        let consequence = "The cluster operator is Degraded too, but masters are still replaced.";
        return Ok(fault.consequence(consequence).into());
    }
    let fault = plane
        .fault(Severity::Error, plane.set, summary)
        .consequence(
            "No master is replaced, not even a deleted one, and the cluster operator \
         control-plane-machine-set is Degraded.",
        );
    Ok(fault.into())
}

fn unavailable(plane: &ControlPlane) -> Known<Faults> {
    let fault = |entry: View| {
        let summary = format!(
            "The ControlPlaneMachineSet is not Available{}",
            quote(entry)
        );
        plane
            .fault(Severity::Warning, plane.set, summary)
            .consequence("A master is down or missing: one more loss may cost etcd its quorum.")
            .remedy(
                "Bring back the master that is down or has not joined. Until then, restart or \
                 delete no other.",
            )
    };
    Ok(with_status(plane.set, "Available", "False")?
        .map(fault)
        .into())
}

fn with_status<'w>(set: View<'w>, of_type: &str, status: &str) -> Known<Option<View<'w>>> {
    let Some(entry) = set.condition(of_type)? else {
        return Ok(None);
    };
    Ok(entry.is(condition::STATUS, status)?.then_some(entry))
}

/// ` (Reason): message`, as far as it has them.
fn quote(entry: View) -> String {
    let text = |field| entry.get(field).or_assume(None, "it is only quoted");
    let reason = text(explained::REASON).map(|reason| format!(" ({reason})"));
    let message = text(explained::MESSAGE).map(|message| format!(": {message}"));
    [reason, message].into_iter().flatten().collect()
}
