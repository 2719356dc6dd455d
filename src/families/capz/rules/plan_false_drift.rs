//! `capz/plan-false-drift`: a gallery image's plan is lost on the way back from Azure.

use super::churn;
use super::shared::{EVIDENCE, POOLS, the_pool};
use crate::families::capz::controller::Pool;
use crate::families::capz::fixes;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Known, known};
use serde_json::Value;

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/plan-false-drift",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: ["read back", "spec"],
        strategies: &["stop-churn", "pause"],
        explanation: Explanation {
            title: "A gallery image with a purchase plan never counts as up to date",
            cause: "CAPZ reads each VM's image back from Azure and demands that it equal \
                the spec. It loses the plan of a gallery image on the way, so no VM is \
                ever current, and neither is its replacement.",
            consequence: "With a maxUnavailable of 1 or more, CAPZ drains and deletes healthy \
                nodes without end.",
            remedy: "Set maxUnavailable to 0, which stops the deletions. Do not drop the \
                plan: Azure starts no VM from this image without it. The lasting cure \
                is a new pool, with an image built from a base that has no plan.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "plan-lost",
        test: plan_lost,
    }],
};

fn plan_lost(pool: &Pool) -> Known<Faults> {
    let Some(image) = pool.image()? else {
        return Ok(Faults::none());
    };
    let has_plan = image.declared_plan().map(|plan| plan.is_some());
    if !known::all([has_plan, pool.is_lossy()])? {
        return Ok(Faults::none());
    }
    let fault = churn::fault(
        pool,
        "CAPZ loses the image's purchase plan when it reads a VM back from Azure",
    );
    let fixes = fixes::against_churn(pool, fault.severity);
    Ok(fault
        .expecting_at(image.plan_path(), Value::Null)
        .fixes(fixes)
        .into())
}
