//! `cpm/`: may this shoot's control plane be moved to that seed? Only `preflight` asks.

mod batch;
mod defects;
pub mod migration;
mod needs;
pub(super) mod overview;
pub(super) mod rules;
pub(super) mod run;
mod slots;
