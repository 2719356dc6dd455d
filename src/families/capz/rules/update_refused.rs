//! `capz/update-refused`: Azure refuses the scale set that the spec asks for.

use super::shared::{EVIDENCE, POOLS, the_pool};
use crate::families::capz::azure_errors;
use crate::families::capz::controller::Pool;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, known};

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/update-refused",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "Azure refuses every update of the pool's scale set",
            cause: "A condition of the pool holds Azure's error: the VMs stem from ten \
                different models, which is the limit, or the spec has an edit that \
                Azure cannot make to a scale set.",
            consequence: "The pool can neither grow nor replace a node.",
            remedy: "At the limit, delete the Machines of the oldest VMs, one at a time. \
                Otherwise revert the edit, or make a new pool.",
        },
    },
    subjects: the_pool,
    causes: &[
        Cause {
            id: "model-limit",
            test: model_limit,
        },
        Cause {
            id: "fixed-property",
            test: fixed_property,
        },
    ],
};

fn model_limit(pool: &Pool) -> Known<Faults> {
    let is_refused = is_refused_with(pool, azure_errors::MODEL_LIMIT)?;
    Ok(Faults::when(is_refused, || {
        let summary = "Azure refuses updates: the scale set's VMs were made from 10 versions of \
                       its model, and Azure allows no more";
        Fault::error(pool.view, summary).remedy(
            "Delete the Machines of the oldest VMs, one at a time, until Azure takes the update. \
             The pool cannot replace them before that, so check that it can spare them.",
        )
    }))
}

fn fixed_property(pool: &Pool) -> Known<Faults> {
    let is_refused = is_refused_with(pool, azure_errors::FIXED_PROPERTY)?;
    Ok(Faults::when(is_refused, || {
        let summary = "Azure refuses updates: the spec changes a property that a scale set \
                       keeps for life (PropertyChangeNotAllowed)";
        Fault::error(pool.view, summary).remedy(
            "`kubectl describe` on the pool names the property. Revert that edit, or make a new \
             pool with it.",
        )
    }))
}

/// A refused plan is `capz/plan-rejected`, whatever else the error says.
fn is_refused_with(pool: &Pool, error: &str) -> Known<bool> {
    let is_about_plan = known::any(azure_errors::PLAN.map(|code| pool.reports(code)));
    known::all([pool.reports(error), known::not(is_about_plan)])
}
