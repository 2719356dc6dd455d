use super::analysis::Shoot;
use crate::families::gardener::Check;
use crate::families::legacy::model::{Finding, Kind, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "gardener/shootstate-missing",
    subjects: super::SHOOTS,
    evidence: &[crate::families::legacy::kinds::SHOOT_STATE],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Shoot(check),
    explanation: Explanation {
        title: "A shoot is being restored, and has no ShootState",
        cause: "The ShootState was deleted after the source seed had saved the shoot into it.",
        consequence: "Every restore attempt fails at once.",
        remedy: "Put the ShootState back from a backup of the garden. Audit that backup first.",
    },
};

fn check(shoot: &Shoot, outcome: &mut Outcome) -> Decided {
    let Some(object) = shoot.shoot.filter(|_| shoot.is_restoring()) else {
        return outcome.not_applicable();
    };
    if shoot.state.is_none() {
        if !shoot.gardens().iter().any(|garden| {
            garden.is_complete(
                crate::families::legacy::kinds::SHOOT_STATE,
                Some(&shoot.namespace),
            )
        }) {
            return Err("a shoot is being restored, and ShootStates are not in the input (add, from the garden: kubectl get shootstates -A -o yaml)".into());
        }
        outcome.report(Finding::new(
            Severity::Error,
            object.holder,
            "The shoot is being restored, but has no ShootState",
        ));
    }
    Ok(())
}
