//! `cpm/`: may this shoot's control plane be moved to that seed? Only `preflight` asks.

mod batch;
mod defects;
pub mod migration;
mod needs;
pub mod overview;
pub mod rules;
pub mod run;
mod slots;
