//! `gardener/`: will a shoot's state survive a control plane migration, or a restore from its ShootState?

mod analysis;
pub mod extension;
mod join;
pub mod preflight;
mod zone_annotation;
mod zones;

mod extension_too_old;
mod infrastructure_state_unreadable;
mod machine_not_persisted;
mod machine_state_incomplete;
mod shootstate_incomplete;
mod shootstate_missing;
mod shootstate_secret_missing;
mod zone_annotation_missing;
mod zone_annotation_wrong;
mod zone_state_mismatch;

pub use analysis::{Embedded, Phase, Shoot, is_settled};
pub use join::analyse;

use crate::model::Kind;

pub const RULES: &[&super::Rule] = &[
    &zone_annotation_missing::RULE,
    &zone_annotation_wrong::RULE,
    &zone_state_mismatch::RULE,
    &infrastructure_state_unreadable::RULE,
    &extension_too_old::RULE,
    &shootstate_missing::RULE,
    &shootstate_secret_missing::RULE,
    &shootstate_incomplete::RULE,
    &machine_state_incomplete::RULE,
    &machine_not_persisted::RULE,
];

/// The Shoot, or its copy on a seed.
pub const SHOOTS: &[Kind] = &[Kind::Shoot, Kind::GardenerCluster];
const STATES: &[Kind] = &[Kind::Infrastructure, Kind::ShootState];
