//! The restore builds other machine templates than the saved ones, and so replaces nodes.

use super::subjects::{RUNNING, has_nodes};
use crate::families::gardener::kinds::SHOOTS;
use crate::families::gardener::pools::controller::moving::{self, Move, Reroll, Test};
use crate::families::gardener::pools::controller::pending::{self, Pending};
use crate::families::gardener::pools::pool::{Blueprint, Pool};
use crate::families::gardener::pools::running::Running;
use crate::families::gardener::pools::scheme::Asker;
use crate::families::gardener::preflight::migration::Migration;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, known};

pub const RULE: Rule<Migration> = Rule {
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
            consequence: "Straight after the move, outside any maintenance window, those nodes \
                          are drained.",
            remedy: "Reconcile the shoot on the source first, at a good time, or undo the edit.",
        },
    },
    subjects: |migration| {
        let shoot = migration.shoot;
        known::all([has_nodes(shoot), known::not(shoot.is_restoring())]).map(usize::from)
    },
    causes: &[
        Cause {
            id: "pending-edit",
            test: pending_edit,
        },
        Cause {
            id: "rolled-by-hand",
            test: |migration| each_pool(migration, moving::rolled_by_hand),
        },
        Cause {
            id: "hash-v1",
            test: |migration| each_pool(migration, moving::old_hash),
        },
        Cause {
            id: "unsorted-data-volumes",
            test: |migration| each_pool(migration, moving::unsorted_volumes),
        },
        Cause {
            id: "extension-versions",
            test: |migration| each_pool(migration, moving::other_extension),
        },
        Cause {
            id: "server-group",
            test: |migration| each_pool(migration, moving::shared_server_group),
        },
    ],
};

fn pending_edit(migration: &Migration) -> Known<Faults> {
    let object = migration.object()?;
    let answers = pending::of(&Running::of(migration.shoot)?)?;
    let fault = |own: Pending| Fault::error(object, own.summary).differences(own.differences);
    Ok(answers
        .into_iter()
        .map(|answer| Ok(answer?.map(fault)))
        .collect())
}

fn each_pool(migration: &Migration, test: Test) -> Known<Faults> {
    let object = migration.object()?;
    let (running, pools) = (
        Running::of(migration.shoot)?,
        Blueprint::of(object).pools()?,
    );
    let moving = Move {
        running: &running,
        pools: &pools,
        destination: migration.destination_name(),
        asker: Asker::Rule,
    };
    let fault = |own: Reroll| {
        Fault::new(own.severity, object, own.summary())
            .remedy(own.remedy)
            .differences(own.differences)
            .related(migration.destination())
    };
    let answer = |pool: &Pool<'_>| Ok(test(&moving, pool)?.map(fault));
    Ok(pools.iter().map(answer).collect())
}
