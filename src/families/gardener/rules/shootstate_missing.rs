//! A restore cannot start without the ShootState.

use crate::families::gardener::kinds::{SHOOT_STATE, SHOOTS};
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Scope};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/shootstate-missing",
        run_by: RunBy::AuditAndPreflight,
        subjects: SHOOTS,
        evidence: &[SHOOT_STATE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A shoot is being restored, and has no ShootState",
            cause: "The ShootState was deleted after the source seed had saved the shoot into it.",
            consequence: "Every restore attempt fails at once, and the shoot stays without a \
                          control plane.",
            remedy: "Put the ShootState back from a backup of the garden. Audit that backup first.",
        },
    },
    subjects: |shoot| shoot.is_restoring().map(usize::from),
    causes: &[Cause {
        id: "absent",
        test: absent,
    }],
};

fn absent(shoot: &Shoot) -> Known<Faults> {
    if shoot.state.is_some() {
        return Ok(Faults::none());
    }
    shoot
        .garden
        .lists(SHOOT_STATE, Scope::In(&shoot.namespace))?;
    let summary = "The shoot is being restored, but has no ShootState";
    Ok(Fault::error(shoot.object()?, summary).into())
}
