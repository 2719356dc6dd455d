//! The rules about worker pools.

mod image_not_offered;
mod maintenance_rolls_nodes;
mod move_rolls_nodes;
mod pool_on_old_hash;
mod roll_pending;
mod subjects;

use crate::families::Rule;
use crate::families::gardener::pools::controller::restore::Restore;
use crate::families::gardener::shoot::Shoot;

pub use roll_pending::RULE as ROLL_PENDING;

pub const ON_SHOOTS: &[&Rule<Shoot>] = &[
    &ROLL_PENDING,
    &pool_on_old_hash::RULE,
    &maintenance_rolls_nodes::RULE,
];
pub const ON_MOVES: &[&Rule<Restore>] = &[&move_rolls_nodes::RULE, &image_not_offered::RULE];
