//! `moved/`: did a shoot come through its move with the same machines, cloud resources and secrets?

mod infrastructure_changed;
mod machines_replaced;
mod secret_changed;
mod subjects;

use super::journey::Journey;
use crate::families::Rule;

pub const RULES: &[&Rule<Journey>] = &[
    &machines_replaced::RULE,
    &infrastructure_changed::RULE,
    &secret_changed::RULE,
];
