//! `capz/plan-rejected`: Azure has refused the plan, or its absence.

use super::shared::{EVIDENCE, POOLS, the_pool};
use crate::families::capz::azure_errors;
use crate::families::capz::controller::Pool;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, known};

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/plan-rejected",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "Azure has refused the pool's purchase plan",
            cause: "A condition of the pool holds Azure's error: the image needs a plan \
                that was not sent, or an update tried to add or change one.",
            consequence: "Azure refuses the scale set or its VMs, so the pool can neither grow \
                nor replace a node.",
            remedy: "Find the plan that Azure expects: `kubectl describe` on the pool shows \
                the whole error, and an audit with `--az` compares the pool with what \
                `az vmss show` prints.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "plan-error",
        test: plan_error,
    }],
};

fn plan_error(pool: &Pool) -> Known<Faults> {
    let Some(code) = known::find(azure_errors::PLAN, |code| pool.reports(code))? else {
        return Ok(Faults::none());
    };
    let summary = format!("Azure refused the pool's purchase plan with {code}");
    Ok(Fault::error(pool.view, summary).into())
}
