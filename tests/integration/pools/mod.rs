//! Gardener's worker pools: the hash, the plans and the rules.

mod hash;
mod landscape;
mod plans;
mod rules;
