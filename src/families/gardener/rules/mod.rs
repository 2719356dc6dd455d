//! `gardener/`: will a shoot's state survive a move, or a restore from its ShootState?

mod extension_too_old;
mod infrastructure_state_unreadable;
mod machine_not_persisted;
mod machine_state_incomplete;
mod shootstate_incomplete;
mod shootstate_missing;
mod shootstate_secret_missing;
mod zone_annotation;
mod zone_state_mismatch;

use super::shoot::Shoot;
use crate::families::Rule;

pub const RULES: &[&Rule<Shoot>] = &[
    &zone_annotation::MISSING,
    &zone_annotation::WRONG,
    &zone_state_mismatch::RULE,
    &infrastructure_state_unreadable::RULE,
    &extension_too_old::RULE,
    &shootstate_missing::RULE,
    &shootstate_secret_missing::RULE,
    &shootstate_incomplete::RULE,
    &machine_state_incomplete::RULE,
    &machine_not_persisted::RULE,
];
