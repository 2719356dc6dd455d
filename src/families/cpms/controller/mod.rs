//! The control plane machine set operator, its generator and its webhooks.
//!
//! A [`Pass`] holds what the set asks for (`Desired`) against the masters that are there
//! (`Observed`), and [`operator::effects`] says what comes of it.

pub mod admission;
mod assessment;
mod balance;
mod definitions;
mod desired;
mod domain;
mod domains;
mod flaw;
mod generator;
mod master;
mod observed;
pub mod operator;
mod pass;
mod placement;
mod plane;
pub mod planning;
pub mod stalls;
mod template;
pub mod validation;

pub use assessment::Replica;
pub use domain::Domain;
pub use flaw::{Defect, Flaw, OPERATOR_STALLED, TEMPLATE_INVALID, UNUSABLE_MACHINE};
pub use master::Master;
pub use plane::ControlPlane;
pub use template::Template;
