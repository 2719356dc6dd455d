//! The patches that the `capz/` rules offer. Each function gives nothing where its fix is not
//! safe, and fails where that cannot be told.

mod adopt_azure;
mod offer;
mod plans;
mod respell;
mod strategy;

pub use adopt_azure::{adopt_azure, image_in_azures_case};
pub use offer::{offered, put_all};
pub use plans::{adopt_azure_plan, restore_plan};
pub use respell::{use_compute_gallery, use_shared_gallery};
pub use strategy::{against_churn, allow_one_unavailable};
