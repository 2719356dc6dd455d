//! The errors of Azure that CAPZ copies into a pool's conditions, and that rules look for.

/// The image needs a plan that was not sent, or an update tried to add or change one.
pub const PLAN: [&str; 3] = [
    "VMMarketplaceInvalidInput",
    "CannotSetPlanOnUpdate",
    "CannotUpdatePlan",
];
/// The VMs of a scale set may stem from at most ten models.
pub const MODEL_LIMIT: &str = "models that may be referenced";
pub const FIXED_PROPERTY: &str = "PropertyChangeNotAllowed";

pub fn all() -> impl Iterator<Item = &'static str> {
    PLAN.into_iter().chain([MODEL_LIMIT, FIXED_PROPERTY])
}
