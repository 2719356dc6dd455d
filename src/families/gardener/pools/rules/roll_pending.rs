//! An edit that replaces nodes is in the Shoot, and has not reached the seed.

use super::subjects::{RUNNING, has_nodes};
use crate::families::gardener::kinds::SHOOTS;
use crate::families::gardener::pools::controller::pending;
use crate::families::gardener::pools::running::Running;
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, known};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/roll-pending",
        run_by: RunBy::Audit,
        subjects: SHOOTS,
        evidence: RUNNING,
        sides: ["running", "in the Shoot"],
        strategies: &[],
        explanation: Explanation {
            title: "An edit that replaces or drains nodes is waiting",
            cause: "The Shoot has an edit that changes a pool's hash, or removes a pool, and the \
                    seed does not have it yet. With confineSpecUpdateRollout, edits wait for the \
                    maintenance window.",
            consequence: "The next reconcile starts the roll: the one in the maintenance window, \
                          or any that an annotation, a rotation or a move brings before that.",
            remedy: "If the edit is meant, expect the roll. If not, undo it before the next \
                     reconcile.",
        },
    },
    subjects: |shoot| {
        known::all([has_nodes(shoot), known::not(shoot.is_moving())]).map(usize::from)
    },
    causes: &[Cause {
        id: "pending-edit",
        test: pending_edit,
    }],
};

fn pending_edit(shoot: &Shoot) -> Known<Faults> {
    let object = shoot.object()?;
    let answers = pending::of(&Running::of(shoot)?)?;
    let fault =
        |own: pending::Pending| Fault::info(object, own.summary).differences(own.differences);
    Ok(answers
        .into_iter()
        .map(|answer| Ok(answer?.map(fault)))
        .collect())
}
