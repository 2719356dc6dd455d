//! What a change does to the machines of a pool. CAPZ updates a scale set only for a new image,
//! size or zones, or to add VMs, and calls a machine stale only for its image. So most edits reach
//! no machine, and some reach only a few.

mod edits;
mod effects;
mod fleet;
mod leftovers;
mod model_change;
mod roll;
mod scaling;
mod transition;

pub use effects::{answers_for, effects};
pub use transition::pools_after;
