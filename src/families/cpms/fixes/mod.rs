//! The fixes for `cpms/template-drift`.

mod adopt_machines;
mod adopt_template;
mod edit_masters;
mod hold_rollout;
mod rerun;

pub use adopt_machines::ADOPT_MACHINES;
pub use adopt_template::ADOPT_TEMPLATE;
pub use edit_masters::{ALIGN, TIDY};
pub use hold_rollout::HOLD;

use super::controller::ControlPlane;
use crate::model::{Fix, Safety};

/// The first that is not opt-in is the default.
pub fn offered(plane: &ControlPlane) -> Vec<Fix> {
    let mut keep_masters = adopt_machines::fix(plane).or_else(|| edit_masters::tidy(plane));
    let keep_template = adopt_template::fix(plane);
    let sides = if adopt_template::only_the_template_was_edited(plane) {
        if let Some(fix) = &mut keep_masters
            && fix.strategy == ADOPT_MACHINES
        {
            fix.safety = Safety::Disruptive("it undoes the edit that was made to the template");
        }
        [keep_template, keep_masters]
    } else {
        [keep_masters, keep_template]
    };
    let others = [edit_masters::align(plane), hold_rollout::fix(plane)];
    sides.into_iter().chain(others).flatten().collect()
}
