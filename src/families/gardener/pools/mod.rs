//! Gardener's worker pools: the hash that decides when their nodes are replaced, what an edit or a
//! move does to it, and the rules that follow.

pub mod admission;
pub mod controller;
mod hash;
pub mod history;
pub mod kinds;
mod pool;
mod releases;
pub mod rules;
mod running;
mod scheme;
mod setting;
