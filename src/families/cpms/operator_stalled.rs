use super::analysis::{ControlPlane, Master};
use crate::families::cpms::Check;
use crate::families::legacy::model::{Json, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpms/operator-stalled",
    subjects: super::SUBJECTS,
    evidence: super::EVIDENCE,
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "The operator has stopped, and waits for a person",
        cause: "A replacement failed (FailedReplacement), a master's Node is gone, no master is ready (NoReadyMachines), or \
                the set's own status reports an error.",
        consequence: "Nothing is replaced until this is cleared. Then any rollout goes on.",
        remedy: "Clear the cause. For a failed replacement, mend the template and then delete the failed Machine.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    if !plane.installed && !plane.masters.is_empty() {
        return outcome.not_applicable();
    }
    let masters = plane.judged()?;
    let is_going = |master: &Master| master.needs_update() || master.object.deleting;
    for master in masters {
        let replaces = masters
            .iter()
            .any(|other| other.index == master.index && is_going(other));
        if let Some(error) = master
            .object
            .word("status.errorMessage")
            .filter(|_| !master.ready && !is_going(master) && replaces)
        {
            let finding = plane.finding(
                Severity::Error,
                &master.object,
                format!("The replacement failed: {error}"),
            );
            outcome.report(finding.remedy("Mend the template, then delete the failed Machine."));
        }
        if master.object.has("status.nodeRef")
            && plane.knows_every_node()
            && plane.node_of(&master.object).is_none()
        {
            let summary = format!(
                "The master's Node {} does not exist",
                master.object.text("status.nodeRef.name")
            );
            outcome.report(
                plane
                    .finding(Severity::Error, &master.object, summary)
                    .remedy("Bring the Node back, or delete the Machine."),
            );
        }
    }
    let error = plane.set.value().condition("Error");
    if error.text("status") == "True" {
        outcome.report(plane.finding(
            Severity::Error,
            &plane.set,
            format!("The operator reports an error: {}", error.text("message")),
        ));
    }
    if !masters.iter().any(|master| master.ready) {
        plane.require_every_master()?;
        outcome.report(plane.finding(Severity::Error, &plane.set, "No master is ready"));
    }
    Ok(())
}
