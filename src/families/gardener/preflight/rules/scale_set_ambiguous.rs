//! The restore of an Azure shoot that is not zoned looks scale sets up by substring.

use crate::families::gardener::kinds::{SEED, SHOOTS, WORKER, azure_config, pool, shoot, worker};
use crate::families::gardener::preflight::migration::Migration;
use crate::families::gardener::shoot::is_being_restored;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Known, known};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/scale-set-ambiguous",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED, WORKER],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "An Azure pool's name matches two scale sets",
            cause: "A shoot that is not zoned has a scale set for each pool. The restore looks \
                    them up by substring, so `worker` also finds the scale set of `worker-gpu`.",
            consequence: "The Worker's restore fails on finding two, after the old control plane \
                          is gone.",
            remedy: "Before the move, add a pool with another name, move the workload there, and \
                     remove the old pool. Do not rename it: that deletes all its nodes at once.",
        },
    },
    subjects,
    causes: &[Cause {
        id: "shared-name",
        test: shared_name,
    }],
};

fn subjects(migration: &Migration) -> Known<usize> {
    let object = migration.object()?;
    let is_zoned = object
        .get(shoot::INFRASTRUCTURE_CONFIG)
        .and_then(|config| config.map_or(Ok(false), |config| config.is_true(azure_config::ZONED)));
    let applies = known::all([
        object.is(shoot::PROVIDER, "azure"),
        migration.shoot.pools().map(|pools| !pools.is_empty()),
        known::not(is_zoned),
        known::not(migration.shoot.is_restoring()),
    ]);
    applies.map(usize::from)
}

fn shared_name(migration: &Migration) -> Known<Faults> {
    let (workers, _) = migration.shoot.on_seeds(WORKER).split();
    let on_source = known::find(workers, |object| known::not(is_being_restored(*object)))?;
    let on_source = on_source.ok_or_else(|| migration.shoot.lacks_on_seed(WORKER))?;
    let names = on_source.each_known(worker::SCALE_SETS).into_iter();
    let (scale_sets, doubts) = known::partition(names.map(|name| name.map(Some)));
    let faults = migration.shoot.pools()?.into_iter().map(|entry| {
        let name = entry.require(pool::NAME)?;
        let matching: Vec<&str> = scale_sets
            .iter()
            .copied()
            .filter(|own| own.contains(name))
            .collect();
        let summary = format!(
            "The name of the pool {name} matches the scale sets {}",
            matching.join(", ")
        );
        migration.error_if(Ok(matching.len() > 1), summary)
    });
    Ok(faults.collect::<Faults>().lacking(doubts))
}
