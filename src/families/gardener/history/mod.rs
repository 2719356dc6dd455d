//! Gardener between two worlds: a shoot's objects pair up wherever they lie, and a move is checked.

mod account;
mod gardens;
mod journey;
pub mod kinds;
mod nodes;
mod policies;
pub mod rules;
mod stand;

pub use account::{account, judge, secrets_to_list};
pub use policies::NOISE;
