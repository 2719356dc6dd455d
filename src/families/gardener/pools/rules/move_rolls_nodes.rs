//! The restore builds other machine templates than the saved ones, and so replaces nodes.

use super::subjects::{RUNNING, has_nodes};
use crate::families::gardener::kinds::SHOOTS;
use crate::families::gardener::pools::controller::moving::{self, Test};
use crate::families::gardener::pools::controller::pending::{self, Pending};
use crate::families::gardener::pools::controller::restore::{Reroll, Restore};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, known};

pub const RULE: Rule<Restore> = Rule {
    info: RuleInfo {
        id: "cpm/move-rolls-nodes",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: RUNNING,
        sides: ["to keep the nodes", "in the Shoot"],
        strategies: &[],
        explanation: Explanation {
            title: "The move replaces the shoot's nodes",
            cause: "The restore builds each pool's machine template anew. It differs from the \
                    saved one if an edit is still pending, if the pool was once rolled with \
                    rollout-workers, or if the destination computes the pool's hash otherwise.",
            consequence: "Those nodes are drained straight after the move, whatever the \
                          maintenance window says.",
            remedy: "Reconcile the shoot on the source first, at a good time, or undo the edit.",
        },
    },
    subjects: |restore| {
        let shoot = restore.shoot;
        known::all([has_nodes(shoot), known::not(shoot.is_restoring())]).map(usize::from)
    },
    causes: &[
        Cause {
            id: "pending-edit",
            test: pending_edit,
        },
        Cause {
            id: "rolled-by-hand",
            test: |restore| each_pool(restore, moving::rolled_by_hand),
        },
        Cause {
            id: "hash-v1",
            test: |restore| each_pool(restore, moving::old_hash),
        },
        Cause {
            id: "unsorted-data-volumes",
            test: |restore| each_pool(restore, moving::unsorted_volumes),
        },
        Cause {
            id: "extension-versions",
            test: |restore| each_pool(restore, moving::other_extension),
        },
        Cause {
            id: "server-group",
            test: |restore| each_pool(restore, moving::shared_server_group),
        },
    ],
};

fn pending_edit(restore: &Restore) -> Known<Faults> {
    let object = restore.shoot.object()?;
    let answers = pending::of(restore.as_move()?.running)?.into_iter();
    let fault = |own: Pending| Fault::error(object, own.summary).differences(own.differences);
    Ok(answers.map(|answer| Ok(answer?.map(fault))).collect())
}

fn each_pool(restore: &Restore, test: Test) -> Known<Faults> {
    let (shoot, moving) = (restore.shoot, restore.as_move()?);
    let object = shoot.object()?;
    let fault = |own: Reroll| {
        let destination = shoot.restoring_seed().and_then(|name| shoot.seed(name));
        Fault::new(own.reason.severity, object, own.summary())
            .remedy(own.reason.remedy)
            .differences(own.reason.differences)
            .related(destination)
    };
    let answers = moving.pools.iter().map(|pool| test(&moving, pool));
    Ok(answers.map(|answer| Ok(answer?.map(fault))).collect())
}
