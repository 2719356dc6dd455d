use super::Pool;
use crate::families::capz::Check;
use crate::families::legacy::model::{Finding, Json, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "capz/plan-rejected",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: crate::families::PLAIN_SIDES,
    strategies: &[],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "Azure has refused the pool's purchase plan",
        cause: "A condition of the pool holds Azure's error: the image needs a plan that was not sent, or an update tried to add or change one.",
        consequence: "Azure refuses the scale set or its VMs, so the pool can neither grow nor replace a node.",
        remedy: "Find the plan that Azure expects: audit again with `--az`, or with the output of `az vmss show`.",
    },
};

const CODES: [&str; 3] = [
    "VMMarketplaceInvalidInput",
    "CannotSetPlanOnUpdate",
    "CannotUpdatePlan",
];

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    if !pool.object.has("status") {
        return Err(
            "a pool has no status (add it as the cluster has it: kubectl get azuremachinepools -A -o yaml)".into()
        );
    }
    for condition in pool
        .object
        .items("status.conditions")
        .iter()
        .filter(|condition| condition.text("status") == "False")
    {
        if let Some(code) = CODES
            .iter()
            .find(|code| condition.text("message").contains(*code))
        {
            outcome.report(Finding::new(
                Severity::Error,
                pool.object,
                format!("Azure refused the plan with {code}"),
            ));
        }
    }
    Ok(())
}
