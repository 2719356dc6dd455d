//! The `capz/` rules, one in each file.

mod churn;
mod shared;

mod image_false_drift;
mod join_token_stale;
mod model_drift;
mod plan_drift;
mod plan_false_drift;
mod plan_missing;
mod plan_not_sent;
mod plan_rejected;
mod rollout_in_progress;
mod rollout_stuck;
mod size_not_rolled;
mod update_refused;
mod version_not_rolled;

use crate::families::Rule;
use crate::families::capz::controller::Pool;

pub use rollout_in_progress::RULE as ROLLOUT_IN_PROGRESS;

/// `fix` takes them in this order, so the churn is stopped before a plan is changed.
pub const RULES: &[&Rule<Pool<'static>>] = &[
    &plan_false_drift::RULE,
    &image_false_drift::RULE,
    &plan_not_sent::RULE,
    &plan_rejected::RULE,
    &plan_drift::RULE,
    &plan_missing::RULE,
    &model_drift::RULE,
    &rollout_stuck::RULE,
    &rollout_in_progress::RULE,
    &size_not_rolled::RULE,
    &version_not_rolled::RULE,
    &update_refused::RULE,
    &join_token_stale::RULE,
];
