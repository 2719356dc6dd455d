//! `hold-rollout`: stops the operator from starting on another master.

use super::rerun;
use crate::compare::patch;
use crate::families::common::machine_api::set;
use crate::families::cpms::controller::ControlPlane;
use crate::model::{Fix, Safety};

pub const HOLD: &str = "hold-rollout";

pub fn fix(plane: &ControlPlane) -> Option<Fix> {
    let desired = &plane.pass.desired;
    // The webhook checks the whole spec on every update, so it would refuse this to a faulty set.
    if desired.is_active != Ok(true) || desired.rolls != Ok(true) || rerun::is_refused(plane) {
        return None;
    }
    let effect = "The operator replaces a master only once someone deletes it. A deletion that \
                  has begun goes on, and a replacement that exists stays beside the old master \
                  until one of them is deleted.";
    let patch = patch::set(plane.set, set::STRATEGY, "OnDelete");
    let description = "Set the strategy to OnDelete.";
    Some(Fix {
        opt_in: true,
        mitigates: true,
        ..Fix::new(HOLD, Safety::Safe, description, effect, [patch])
    })
}
