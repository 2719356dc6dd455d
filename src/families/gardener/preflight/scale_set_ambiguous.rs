use super::Move;
use crate::families::gardener::Check;
use crate::families::gardener::{SHOOTS, is_settled};
use crate::families::legacy::model::{Json, Kind};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpm/scale-set-ambiguous",
    subjects: SHOOTS,
    evidence: &[
        crate::families::legacy::kinds::SEED,
        crate::families::legacy::kinds::WORKER,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Move(|plan, outcome| plan.before_restore(outcome, check)),
    explanation: Explanation {
        title: "An Azure pool's name matches two scale sets",
        cause: "A shoot that is not zoned has a scale set for each pool. The restore looks them up by substring, so `worker` also finds the scale set of `worker-gpu`.",
        consequence: "The Worker's restore fails on finding two.",
        remedy: "Rename the pool first, which rolls its nodes.",
    },
};

fn check(plan: &Move, outcome: &mut Outcome) -> Decided {
    let shoot = plan.object()?;
    if shoot.text("spec.provider.type") != "azure"
        || plan.shoot.pools().is_empty()
        || shoot.is_true("spec.provider.infrastructureConfig.zoned")
    {
        return outcome.not_applicable();
    }
    let worker = plan
        .shoot
        .on_seeds(crate::families::legacy::kinds::WORKER)
        .find(|worker| is_settled(worker));
    let worker = worker.ok_or_else(|| {
        plan.shoot.lacks_on_seed(
            "an Azure shoot that is not zoned has no Worker in the input",
            "workers.extensions.gardener.cloud",
        )
    })?;
    let scale_sets = worker.words("status.providerStatus.vmoDependencies", "name");
    let fault = |pool: &str| {
        (
            scale_sets.iter().filter(|name| name.contains(pool)).count() > 1,
            format!("The name of the pool {pool} is part of the names of several scale sets"),
        )
    };
    plan.report_faults(
        shoot
            .words("spec.provider.workers", "name")
            .into_iter()
            .map(fault),
        outcome,
    )
}
