use super::analysis::ControlPlane;
use crate::families::cpms::Check;
use crate::families::legacy::model::Severity;
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpms/replica-mismatch",
    subjects: super::SUBJECTS,
    evidence: super::EVIDENCE,
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "The masters fill more or fewer indexes than the set has replicas",
        cause: "A master was added or deleted by hand. An index is the number that ends a master's name.",
        consequence: "With too many, the operator goes Degraded (ExcessIndexes) and replaces nothing. With too few, it creates \
                      a master for each missing index, under either strategy.",
        remedy: "Delete the master that is one too many, or check that the template is right for the one that will be created.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    let indexes = plane.by_index()?.len();
    if plane.set.is_masked("spec.replicas") {
        return Err("the set's replicas is masked".into());
    }
    let summary = format!(
        "The set has {} replicas, and the masters fill {indexes} of its indexes",
        plane.replicas
    );
    if indexes > plane.replicas {
        let summary = format!(
            "The set has {} replicas, but the masters have {indexes} indexes",
            plane.replicas
        );
        let finding = plane.finding(Severity::Error, &plane.set, summary);
        outcome.report(
            finding
                .consequence("The operator goes Degraded (ExcessIndexes) and replaces nothing.")
                .remedy("Delete the master that is one too many."),
        );
        return Ok(());
    }
    plane.require_every_master()?;
    if indexes < plane.replicas {
        let finding = plane.finding(Severity::Warning, &plane.set, summary);
        outcome.report(
            finding
                .consequence("The operator creates a master for each missing index, under either strategy.")
                .remedy("If the input holds every master, check that the template is right for the new one."),
        );
    }
    Ok(())
}
