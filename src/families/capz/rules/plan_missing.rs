//! `capz/plan-missing`: the scale set has a plan, and the pool declares none.

use super::shared::{EVIDENCE, POOLS, error_if_known, the_pool};
use crate::families::capz::controller::{Form, Pool, Resource, Spec};
use crate::families::capz::fixes::{self, offered};
use crate::families::capz::kinds::pool;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Severity, known};
use serde_json::json;

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/plan-missing",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: ["Azure", "spec"],
        strategies: &["restore-plan"],
        explanation: Explanation {
            title: "The scale set has a plan that the pool does not declare",
            cause: "The plan was dropped from the spec, or the image is a raw `id`, which \
                has no field for one.",
            consequence: "CAPZ's next update, such as a scale-out, leaves the plan out, and \
                Azure is expected to refuse it.",
            remedy: "Declare the scale set's plan in the pool. With a gallery image, set \
                maxUnavailable to 0 in the same edit: with a plan, its machines never \
                count as up to date.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "undeclared",
        test: undeclared,
    }],
};

fn undeclared(pool: &Pool) -> Known<Faults> {
    if !known::all([
        declares_none(pool),
        pool.model().and_then(Resource::has_plan),
    ])? {
        return Ok(Faults::none());
    }
    let model = pool.model()?;
    let Some(plan) = model.plan()? else {
        return Ok(Faults::none());
    };
    let mut fault = Fault::new(
        error_if_known(is_model_change(pool, model)),
        pool.view,
        "The scale set in Azure has a purchase plan, but the pool declares none",
    );
    if fault.severity == Severity::Error {
        fault = fault.consequence(
            "CAPZ sees a change of the model and sends an update without the plan now, \
             which Azure is expected to refuse.",
        );
    }
    Ok(fault
        .related([model.0])
        .expecting(pool.view, pool::IMAGE, json!({"plan": plan.shown()}))
        .fixes(offered(fixes::restore_plan(pool, plan)))
        .into())
}

fn declares_none(pool: &Pool) -> Known<bool> {
    Ok(!matches!(pool.spec()?, Spec::Invalid(_)) && pool.declared_plan()?.is_none())
}

/// Only of a marketplace image does CAPZ read back whether it has a plan.
fn is_model_change(pool: &Pool, model: Resource) -> Known<bool> {
    match pool.image()? {
        Some(image) if image.form != Form::Marketplace => Ok(!pool.has_image_of(model)?),
        _ => Ok(true),
    }
}
