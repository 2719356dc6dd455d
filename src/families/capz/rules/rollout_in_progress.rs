//! `capz/rollout-in-progress`: outdated machines are being replaced.

use super::shared::{EVIDENCE, POOLS, the_pool};
use crate::families::capz::controller::{Machine, Pool};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::count;
use crate::model::{Fault, Known, known};

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/rollout-in-progress",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A pool is replacing its outdated machines",
            cause: "Its image changed, and some machines still run the old one.",
            consequence: "CAPZ replaces them as the pool's strategy allows, and then stops.",
            remedy: "Wait. If it never ends, audit again with `--az`: only Azure shows whether a \
                     missing purchase plan, or an edit of the scale set, keeps it going.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "outdated",
        test: outdated,
    }],
};

fn outdated(pool: &Pool) -> Known<Faults> {
    if !known::all([pool.is_outdated(), known::not(pool.is_stuck())])? {
        return Ok(Faults::none());
    }
    let stale = pool.machines.known_to(Machine::is_stale);
    let left = count(stale.len(), "outdated machine");
    let summary = format!("A rollout is under way, with {left} to go");
    Ok(Fault::info(pool.view, summary).related(stale).into())
}
