use super::Move;
use crate::families::gardener::Check;
use crate::families::gardener::{Phase, SHOOTS};
use crate::families::legacy::model::{Json, Kind, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpm/shoot-not-ready",
    subjects: SHOOTS,
    evidence: &[crate::families::legacy::kinds::SEED],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Move(check),
    explanation: Explanation {
        title: "The shoot is in no state to be moved",
        cause: "It is being deleted, is on no seed or already on the destination, or is on its way to another seed. As a warning: its last reconcile did not succeed, or it is ignored.",
        consequence: "A move that is started anyway is refused, or leaves the shoot without a control plane until its reconcile succeeds.",
        remedy: "Let the current operation finish, and get a successful reconcile before the move.",
    },
};

fn check(plan: &Move, outcome: &mut Outcome) -> Decided {
    let shoot = plan.object()?;
    let is_idle = plan.shoot.phase() == Some(Phase::Idle);
    let errors = [
        (
            shoot.has("metadata.deletionTimestamp"),
            "The Shoot is being deleted",
        ),
        (
            shoot.word("status.seedName").is_none(),
            "The Shoot is on no seed",
        ),
    ];
    plan.report_faults(errors, outcome)?;
    let warnings = [
        (
            matches!(
                shoot.text("status.lastOperation.state"),
                "Error" | "Failed" | "Aborted"
            ),
            "The Shoot's last operation did not succeed",
        ),
        (
            shoot.is_behind(),
            "The Shoot has changes that are not yet reconciled",
        ),
        (
            shoot.annotation("shoot.gardener.cloud/ignore") == "true",
            "The Shoot is annotated to be ignored, so gardenlet may never start the move",
        ),
    ];
    for (_, summary) in warnings.into_iter().filter(|warning| warning.0 && is_idle) {
        outcome.report(plan.finding(Severity::Warning, plan.destination().ok(), summary)?);
    }
    let (destination, bound) = (plan.destination_name()?, shoot.text("spec.seedName"));
    let misdirected = [
        (
            is_idle && shoot.text("status.seedName") == destination,
            format!("The Shoot is already on {destination}"),
        ),
        (
            !is_idle && bound != destination,
            format!("A move to another seed, {bound}, is under way"),
        ),
    ];
    plan.report_faults(misdirected, outcome)
}
