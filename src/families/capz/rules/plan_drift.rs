//! `capz/plan-drift`: Azure has another plan than the pool declares.

use super::shared::{EVIDENCE, POOLS, error_if_known, names, pick, the_pool};
use crate::families::capz::controller::{Image, Pool, PurchasePlan, Resource};
use crate::families::capz::fixes::{self, offered};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::printable::count;
use crate::model::{Difference, Fault, Known, known};
use serde_json::Value;

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/plan-drift",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: ["Azure", "spec"],
        strategies: &["adopt-azure-plan"],
        explanation: Explanation {
            title: "The plan in Azure is not the one that the pool declares",
            cause: "The plan was edited after the scale set was made, or was never sent. \
                CAPZ does not compare plans, but every update carries the declared \
                one.",
            consequence: "Azure lets no plan be added or changed, so the next scale-out or \
                replacement fails.",
            remedy: "If the image is the same, declare the scale set's plan in the pool. \
                Otherwise revert the edit, or make a new pool.",
        },
    },
    subjects: the_pool,
    causes: &[
        Cause {
            id: "scale-set",
            test: scale_set,
        },
        Cause {
            id: "instance",
            test: instance,
        },
    ],
};

fn scale_set(pool: &Pool) -> Known<Faults> {
    let Some((image, declared)) = pool.image()?.zip(pool.declared_plan()?) else {
        return Ok(Faults::none());
    };
    let model = pool.model()?;
    let held = model.plan()?;
    let summary = match held {
        Some(plan) if plan.is(declared)? => return Ok(Faults::none()),
        Some(_) => "The scale set in Azure has another purchase plan than the pool declares",
        None => "The scale set in Azure has no purchase plan, but the pool declares one",
    };
    let is_sent = known::not(pool.plan_is_not_sent());
    Ok(Fault::new(error_if_known(is_sent), pool.view, summary)
        .related([model.0])
        .differences([difference(image, held, declared)])
        .fixes(offered(fixes::adopt_azure_plan(pool, image)))
        .into())
}

fn instance(pool: &Pool) -> Known<Faults> {
    let Some((image, declared)) = pool.image()?.zip(pool.declared_plan()?) else {
        return Ok(Faults::none());
    };
    let scale_set = pool.require_scale_set()?;
    // Where the scale set itself differs, its VMs only follow it.
    if has_other_plan(scale_set.model, declared) == Ok(true) {
        return Ok(Faults::none());
    }
    let (odd, doubts) = pick(&scale_set.instances, |vm| {
        known::all([pool.has_image_of(vm), has_other_plan(vm, declared)])
    });
    let Some(first) = odd.first() else {
        return Ok(Faults::none()
            .lacking(doubts)
            .lacking(scale_set.doubt.clone()));
    };
    let vms: Vec<_> = odd.iter().map(|vm| vm.0).collect();
    let summary = format!(
        "The purchase plan is not the pool's on {}: {}",
        count(vms.len(), "VM"),
        names(&vms)
    );
    Ok(Fault::warning(pool.view, summary)
        .consequence("Azure bills those VMs under the plan that they have, not the pool's.")
        .remedy("Delete the Machine of each such VM, one at a time, so that it is replaced.")
        .differences([difference(image, first.plan()?, declared)])
        .related(vms)
        .into())
}

/// A record without a plan proves nothing.
fn has_other_plan(resource: Resource, declared: PurchasePlan) -> Known<bool> {
    match resource.plan()? {
        Some(plan) => Ok(!plan.is(declared)?),
        None => Ok(false),
    }
}

fn difference(image: Image, held: Option<PurchasePlan>, declared: PurchasePlan) -> Difference {
    Difference {
        path: image.plan_path(),
        expected: held.map_or(Value::Null, PurchasePlan::shown),
        actual: declared.shown(),
    }
}
