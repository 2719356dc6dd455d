//! `capz/`: Cluster API Provider Azure's machine pools, their image and their purchase plan.

mod analysis;
mod azure_side;
mod churn;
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

use crate::model::Kind;

pub const RULES: &[&super::Rule] = &[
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

const POOLS: &[Kind] = &[Kind::AzureMachinePool];
const EVIDENCE: &[Kind] = &[
    Kind::AzurePoolMachine,
    Kind::MachinePool,
    Kind::CapiCluster,
    Kind::Deployment,
    Kind::Provider,
];
const IMAGE: &str = "spec.template.image";
