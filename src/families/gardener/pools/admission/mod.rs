//! What Gardener's API server makes of a write to a Shoot's pools.

pub mod defaults;
mod operations;
mod pools;
pub mod refusals;
mod update;
