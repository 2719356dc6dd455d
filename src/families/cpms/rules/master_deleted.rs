//! `cpms/master-deleted`: a master that is going, though it matches the template.

use crate::families::common::health_checks::HealthChecks;
use crate::families::common::kubernetes::NODE;
use crate::families::common::machine_api::{
    CLUSTER_VERSION, INFRASTRUCTURE, MACHINE_HEALTH_CHECK, NAMESPACE, health_check,
};
use crate::families::cpms::controller::{ControlPlane, Replica, stalls};
use crate::families::cpms::kinds::SUBJECTS;
use crate::families::{Cause, Explanation, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Action, Fault, Known, Severity, View, When, known};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/master-deleted",
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: &[INFRASTRUCTURE, CLUSTER_VERSION, NODE, MACHINE_HEALTH_CHECK],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A master that matches the template is being deleted",
            cause: "Drift is not the reason: a person or a MachineHealthCheck deleted it. The \
                    operator itself deletes an up-to-date master only when its index has a newer \
                    one, as after a rollout that was reverted half-way.",
            consequence: "An Active set creates a replacement from the template, and the old \
                          master goes once its etcd member has moved.",
            remedy: "Let the deletion finish. To learn who began it, look for MachineDeleted in \
                     `oc get events -n openshift-machine-api`, which a health check leaves. The \
                     API server's audit log names a person.",
        },
    },
    subjects: |plane| plane.each_master(),
    causes: &[Cause {
        id: "deleted",
        test: |plane| plane.judge_masters(deleted),
    }],
};

fn deleted(plane: &ControlPlane, master: &Replica) -> Known<Option<Fault>> {
    if !master.is_leaving() || master.is_outdated()? {
        return Ok(None);
    }
    let checks = HealthChecks::of(plane.cluster, master.view);
    let mut summary = format!(
        "The master is being deleted, although it matches the template: {}",
        suspects(&checks)
    );
    let is_successor = |twin: &Replica| {
        let is_newer = master.is_older_than(twin);
        known::all([twin.is_ready.clone(), twin.is_up_to_date(), is_newer])
    };
    let has_successor = stalls::has_twin(&plane.pass, master, is_successor) == Ok(true);
    if plane.is_active() && plane.rolls() && has_successor {
        summary.push_str(". Or the operator did, since its index has a newer master");
    }
    let fault = plane.fault(Severity::Info, master.view, summary);
    Ok(Some(
        fault
            .related(checks.selecting)
            .consequence(consequence(plane, master)),
    ))
}

fn consequence(plane: &ControlPlane, master: &Replica) -> &'static str {
    match plane.effect_on(master.view) {
        Some(effect) if effect.action == Action::Delete => {
            "No further master is created. This one goes once its etcd member is removed."
        }
        Some(effect) if effect.when == Some(When::Stalled) => {
            "The operator has stopped, and creates no replacement until that is cleared."
        }
        _ if !plane.is_active() => {
            "The ControlPlaneMachineSet is Inactive, so nothing replaces it."
        }
        _ => RULE.info.explanation.consequence,
    }
}

/// Who may have deleted the master.
fn suspects(checks: &HealthChecks) -> String {
    let named = |check: &View| {
        if check.has(health_check::PAUSED) == Ok(true) {
            return format!("{} (now paused)", check.name());
        }
        check.name().to_owned()
    };
    if !checks.selecting.is_empty() {
        let names = some_of(checks.selecting.iter().map(named), 3);
        format!("a person did it, or the MachineHealthCheck {names}, which selects it")
    } else if checks.is_complete {
        "no MachineHealthCheck selects it, so a person or their automation did it".into()
    } else {
        format!(
            "a person or a MachineHealthCheck did it (to tell which, add: oc get \
             machinehealthchecks -n {NAMESPACE} -o yaml)"
        )
    }
}
