use super::Pool;
use crate::families::capz::Check;
use crate::families::legacy::model::printable::count;
use crate::families::legacy::model::{Finding, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "capz/rollout-in-progress",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: crate::families::PLAIN_SIDES,
    strategies: &[],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "A pool is replacing its outdated machines",
        cause: "Its image changed, and some machines still run the old one.",
        consequence: "CAPZ replaces them by the pool's strategy, and then stops.",
        remedy: "Wait. If it never ends, audit again with `--az`: a missing plan and model drift look just like this from the cluster.",
    },
};

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    let stale = pool.rolling()?;
    if !stale.is_empty() && !pool.is_stuck() {
        let summary = format!(
            "A rollout is under way, with {} to go",
            count(stale.len(), "outdated machine")
        );
        outcome.report(Finding::new(Severity::Info, pool.object, summary).related(stale));
    }
    Ok(())
}
