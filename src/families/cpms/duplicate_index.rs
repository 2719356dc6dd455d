use super::analysis::ControlPlane;
use crate::families::cpms::Check;
use crate::families::legacy::model::Severity;
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpms/duplicate-index",
    subjects: super::SUBJECTS,
    evidence: super::EVIDENCE,
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "Two healthy, up-to-date masters share an index",
        cause: "Usually a master was added by hand with a name that ends in a number already taken.",
        consequence: "Under RollingUpdate the operator deletes all but the newest. Under OnDelete it goes Degraded \
                      (ExcessUpdatedReplicas) and replaces nothing.",
        remedy: "Decide which master is to stay, and delete the other yourself.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    outcome.subjects = plane.masters.len().max(1);
    for master in plane.surplus()? {
        let summary = format!(
            "A newer master that is ready and up to date also has index {}",
            master.index.unwrap_or_default()
        );
        let others = plane
            .masters
            .iter()
            .filter(|other| other.index == master.index)
            .map(|other| &other.object);
        outcome.report(
            plane
                .finding(Severity::Error, &master.object, summary)
                .related(others),
        );
    }
    Ok(())
}
