use super::analysis::ControlPlane;
use super::webhook::NO_AMI_ID;
use crate::families::cpms::Check;
use crate::families::legacy::model::{Json, Kind, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use crate::families::legacy_openshift::TEMPLATE_SPEC;

pub const RULE: Rule<Check> = Rule {
    id: "cpms/template-invalid",
    subjects: super::SUBJECTS,
    evidence: &[
        crate::families::legacy::kinds::OPEN_SHIFT_INFRASTRUCTURE,
        crate::families::legacy::kinds::CLUSTER_VERSION,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "The operator cannot use the ControlPlaneMachineSet, or the API server refuses it",
        cause: "The template does not decode, its failure domains do not fit it, the Machine webhook refuses a master \
                built from it, or the set breaks a rule of its own webhook or CRD.",
        consequence: "The operator fails on every pass, and can replace no master, not even a dead one.",
        remedy: "Correct the set with `oc edit controlplanemachineset cluster -n openshift-machine-api`, or in its manifest, \
                 then audit again: a usable template may differ from the masters.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    if !plane.halts.is_empty() {
        let finding = plane.finding(
            Severity::Error,
            &plane.set,
            format!(
                "The operator cannot use the set: {}",
                plane.halts.join("; ")
            ),
        );
        let image_is_copied = plane
            .set
            .at(TEMPLATE_SPEC)
            .text("ami.filters[0].values[0]")
            .contains("-ami-");
        outcome.report(match image_is_copied && plane.halts.iter().any(|halt| halt.ends_with(NO_AMI_ID)) {
            true => finding.remedy("The installer writes a filter for the id where it copies the image. Once the cluster is up, set ami.id to the copy's id."),
            false => finding,
        });
    }
    let refusals: Vec<&str> = plane
        .refusals
        .iter()
        .filter(|refusal| !plane.halts.contains(refusal))
        .map(String::as_str)
        .collect();
    if !refusals.is_empty() {
        let finding = plane.finding(
            Severity::Warning,
            &plane.set,
            format!("The API server refuses the set: {}", refusals.join("; ")),
        );
        outcome.report(finding.consequence(
            "The set cannot be created, and any edit that leaves this fault is refused.",
        ));
    }
    plane.usable_template().map(drop)
}
