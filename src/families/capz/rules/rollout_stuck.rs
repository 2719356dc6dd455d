//! `capz/rollout-stuck`: outdated machines are not being replaced.

use super::shared::{EVIDENCE, POOLS, names, the_pool};
use crate::families::capz::controller::{Hold, Machine, Pool};
use crate::families::capz::fixes::{self, offered};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::count;
use crate::model::{Fault, Known, known};

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/rollout-stuck",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: PLAIN_SIDES,
        strategies: &["allow-one-unavailable"],
        explanation: Explanation {
            title: "A pool has outdated machines, and is not replacing them",
            cause: "Something holds the pool (a pause, an autoscaler, a feature gate), its \
                strategy lets no machine go, the pool or a machine has failed, or \
                outdated machines are not ready.",
            consequence: "The nodes with the old image stay until somebody acts.",
            remedy: "Lift the hold, or mend the failure. Delete the Machines of outdated \
                nodes that are not ready. If the strategy is the only cause, set \
                maxUnavailable to 1.",
        },
    },
    subjects: the_pool,
    causes: &[
        Cause {
            id: "hold",
            test: hold,
        },
        Cause {
            id: "strategy",
            test: strategy,
        },
        Cause {
            id: "failure",
            test: failure,
        },
        Cause {
            id: "unready",
            test: unready,
        },
    ],
};

fn hold(pool: &Pool) -> Known<Faults> {
    let hold = pool.rollout_hold();
    let is_held = hold.clone().map(|hold| hold.is_some());
    if !known::all([pool.is_outdated(), is_held])? {
        return Ok(Faults::none());
    }
    let fault = |hold: Hold| stuck(pool, hold.describe()).remedy(way_out(hold));
    Ok(hold?.map(fault).into())
}

fn way_out(hold: Hold) -> &'static str {
    match hold {
        Hold::PoolPaused => {
            "Find out why the pool was paused. Removing its annotation cluster.x-k8s.io/paused \
             starts the rollout."
        }
        Hold::ClusterPaused => {
            "Find out why the Cluster was paused. Setting its spec.paused to false starts the \
             rollout."
        }
        Hold::Failure => {
            "Read status.failureMessage. CAPZ does not return to a pool with a terminal failure, \
             so plan for a new one."
        }
        Hold::Autoscaler | Hold::Gate => {
            "Delete the Machines of the outdated nodes one at a time, and let the pool grow back \
             after each: new VMs get the new image."
        }
    }
}

fn strategy(pool: &Pool) -> Known<Faults> {
    if !known::all([pool.is_outdated(), pool.is_stalled_by_strategy()])? {
        return Ok(Faults::none());
    }
    let why = if pool.is_flexible() == Ok(true) {
        "maxUnavailable comes to 0, and a Flexible pool surges only once"
    } else {
        "maxUnavailable and maxSurge both come to 0"
    };
    Ok(stuck(pool, why)
        .remedy("If the pool can do with one node less, set maxUnavailable to 1.")
        .fixes(offered(fixes::allow_one_unavailable(pool)))
        .into())
}

fn failure(pool: &Pool) -> Known<Faults> {
    if !known::all([pool.is_outdated(), pool.has_failure()])? {
        return Ok(Faults::none());
    }
    let failed = pool.machines.known_to(Machine::has_failed);
    let fault = if failed.is_empty() {
        stuck(pool, "a condition of the pool reports an error")
            .remedy("Read the error with `kubectl describe` on the pool, and mend its cause.")
    } else {
        stuck(
            pool,
            &format!("{} failed to start or to join", names(&failed)),
        )
        .remedy(
            "Read the failed machine's conditions with `kubectl describe`. If the new image is \
             at fault, set the old one back.",
        )
    };
    Ok(fault.into())
}

fn unready(pool: &Pool) -> Known<Faults> {
    if !known::all([pool.is_outdated(), pool.is_blocked_by_unready()])? {
        return Ok(Faults::none());
    }
    let unready = names(&pool.machines.known_to(Machine::is_stale_and_unready));
    let why = format!("CAPZ deletes none while too few are ready (not ready: {unready})");
    let remedy = format!(
        "Delete the Machines that own {unready}, one at a time. Their replacements get the new \
         image, and the rollout goes on."
    );
    Ok(stuck(pool, &why).remedy(remedy).into())
}

fn stuck(pool: &Pool, why: &str) -> Fault {
    let stale = pool.machines.known_to(Machine::is_stale);
    let left = count(stale.len(), "outdated machine");
    Fault::warning(
        pool.view,
        format!("The rollout is stuck with {left}: {why}"),
    )
    .related(stale)
}
