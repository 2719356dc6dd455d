use super::analysis::ControlPlane;
use crate::families::cpms::Check;
use crate::families::legacy::model::{Kind, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpms/unusable-machine",
    subjects: super::SUBJECTS,
    evidence: &[
        crate::families::legacy::kinds::OPEN_SHIFT_INFRASTRUCTURE,
        crate::families::legacy::kinds::CLUSTER_VERSION,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "The operator cannot read a master, or cannot tell its index",
        cause: "Its provider spec is missing, does not decode or is of another platform; or its name ends in no number and \
                its failure domain belongs to no index, or to several.",
        consequence: "The operator fails on every pass, and can replace no master, not even a dead one.",
        remedy: "Correct the Machine's provider spec, list its failure domain, or replace it with a master whose name ends in a free index.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    outcome.subjects = plane.masters.len().max(1);
    plane.usable_template()?;
    for master in &plane.masters {
        if let Some(why) = &master.unusable {
            outcome.report(plane.finding(
                Severity::Error,
                &master.object,
                format!("The operator cannot use the master: {why}"),
            ));
        } else if master.ambiguous {
            let finding = plane.finding(
                Severity::Error,
                &master.object,
                "The master's name ends in no number, and several indexes have its failure domain",
            );
            outcome.report(finding.consequence(
                "The operator picks its index at random on each pass. It may see one index empty and another doubled, and create or delete a master.",
            ));
        }
    }
    Ok(())
}
