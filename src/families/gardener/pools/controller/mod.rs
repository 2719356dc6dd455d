//! gardenlet and the Worker controller: what they do to a shoot's nodes, and when.

pub mod assumptions;
pub mod edits;
pub mod effects;
pub mod moving;
mod nodes;
pub mod operations;
pub mod pair;
pub mod pending;
mod pool_effects;
pub mod restore;
pub mod roll;
mod shoot_edit;
mod timing;
pub mod updates;
