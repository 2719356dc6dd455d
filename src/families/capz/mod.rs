//! `capz/`: Cluster API Provider Azure's machine pools, their image and their purchase plan.

mod analysis;
mod azure_side;
mod churn;
pub mod kinds;
mod record;
mod redact;
mod round_trip;

mod image_false_drift;
mod model_drift;
mod plan_drift;
mod plan_false_drift;
mod plan_missing;
mod plan_not_sent;
mod plan_rejected;
mod rollout_in_progress;
mod rollout_stuck;

pub use analysis::{Pool, analyse};

use crate::families::legacy::model::Kind;

pub const RULES: &[&crate::families::legacy::Rule<crate::families::capz::Check>] = &[
    &plan_false_drift::RULE,
    &image_false_drift::RULE,
    &plan_not_sent::RULE,
    &plan_rejected::RULE,
    &plan_drift::RULE,
    &plan_missing::RULE,
    &model_drift::RULE,
    &rollout_stuck::RULE,
    &rollout_in_progress::RULE,
];

const POOLS: &[Kind] = &[crate::families::legacy::kinds::AZURE_MACHINE_POOL];
const EVIDENCE: &[Kind] = &[
    crate::families::legacy::kinds::AZURE_POOL_MACHINE,
    crate::families::legacy::kinds::MACHINE_POOL,
    crate::families::legacy::kinds::CAPI_CLUSTER,
    crate::families::legacy::kinds::DEPLOYMENT,
    crate::families::legacy::kinds::PROVIDER,
];
const IMAGE: &str = "spec.template.image";

use crate::families::legacy::{self, Decided, Outcome};
use crate::families::{Family, Judging, RuleInfo, RunBy};
use crate::model::{Intake, Subject, World};

#[derive(Clone, Copy)]
pub enum Check {
    Pool(fn(&Pool, &mut Outcome) -> Decided),
}

pub struct Capz;

impl Family for Capz {
    fn kinds(&self) -> Vec<&'static Intake> {
        kinds::KINDS.iter().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        static INFOS: std::sync::LazyLock<Vec<&RuleInfo>> =
            std::sync::LazyLock::new(|| RULES.iter().map(|rule| rule.info(RunBy::Audit)).collect());
        INFOS.clone()
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        for unit in analyse(world) {
            for rule in RULES {
                let Check::Pool(check) = rule.check;
                legacy::run(
                    judging,
                    rule.id,
                    check,
                    &unit,
                    &Subject::Cluster(unit.object.cluster.clone()),
                );
            }
        }
    }
}
