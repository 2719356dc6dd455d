use super::analysis::{ControlPlane, Master};
use crate::families::cpms::Check;
use crate::families::legacy::compare::selector;
use crate::families::legacy::model::printable::some_of;
use crate::families::legacy::model::{Json, Kind, Obj, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use crate::families::legacy_openshift::at_home;

pub const RULE: Rule<Check> = Rule {
    id: "cpms/master-deleted",
    subjects: super::SUBJECTS,
    evidence: &[
        crate::families::legacy::kinds::OPEN_SHIFT_INFRASTRUCTURE,
        crate::families::legacy::kinds::CLUSTER_VERSION,
        crate::families::legacy::kinds::NODE,
        crate::families::legacy::kinds::MACHINE_HEALTH_CHECK,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "A master that matches the template is being deleted",
        cause: "Drift is not the reason: a person or a MachineHealthCheck deleted it. The operator itself deletes an \
                up-to-date master only when its index has a newer one, as after a rollout that was reverted half-way.",
        consequence: "An Active set creates a replacement from the template, and the old master goes once its etcd member has moved.",
        remedy: "A health check leaves only an Event: look for MachineDeleted in `oc get events -n openshift-machine-api`. \
                 The API server's audit log names a person.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    outcome.subjects = plane.masters.len().max(1);
    for master in plane
        .judged()?
        .iter()
        .filter(|master| master.object.deleting && !master.needs_update())
    {
        let selects = |check: &&Obj| {
            selector::matches(check.at("spec.selector"), |key| master.object.label(key))
        };
        let checks: Vec<&Obj> = at_home(
            plane.cluster,
            crate::families::legacy::kinds::MACHINE_HEALTH_CHECK,
        )
        .filter(selects)
        .collect();
        let mut summary = format!(
            "The master is being deleted though it matches the template: {}",
            suspects(plane, &checks)
        );
        if has_newer_twin(plane, master) {
            summary.push_str(". Its index has a newer master, so the operator may also have deleted it as a surplus");
        }
        let finding = plane
            .finding(Severity::Info, &master.object, summary)
            .related(checks);
        outcome.report(if plane.is_active() {
            finding
        } else {
            finding.consequence("The set is Inactive, so nothing replaces it.")
        });
    }
    Ok(())
}

fn suspects(plane: &ControlPlane, checks: &[&Obj]) -> String {
    let named = |check: &&Obj| match check.annotation("cluster.x-k8s.io/paused") {
        Some(_) => format!("{} (now paused)", check.name),
        None => check.name.clone(),
    };
    if !checks.is_empty() {
        format!(
            "a person did it, or the MachineHealthCheck {}, which selects it",
            some_of(checks.iter().map(named), 3)
        )
    } else if plane.cluster.is_complete(
        crate::families::legacy::kinds::MACHINE_HEALTH_CHECK,
        Some(crate::families::legacy_openshift::NAMESPACE),
    ) {
        "no MachineHealthCheck selects it, so a person or their automation did it".into()
    } else {
        "a person or a MachineHealthCheck did it (add: oc get machinehealthchecks -n openshift-machine-api -o yaml)"
            .into()
    }
}

fn has_newer_twin(plane: &ControlPlane, master: &Master) -> bool {
    let is_twin =
        |other: &Master| other.index == master.index && other.ready && !other.needs_update();
    plane.is_active()
        && plane.rolls()
        && plane
            .masters
            .iter()
            .any(|other| is_twin(other) && other.object.created() > master.object.created())
}
