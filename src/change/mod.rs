//! Lays a change over a world, and asks the families what follows. It models no controller.
//!
//! A change is a list of operations. `place` finds the object that each is for, `server` has a
//! live cluster try it, `lay` merges and admits it, and `effects` and `findings` compare the two worlds.

mod admission;
mod clock;
pub mod diff;
mod draft;
mod edits;
mod effects;
mod findings;
mod lay;
mod merge;
mod operation;
mod place;
mod refusal;
mod removals;
mod result;
mod run;
mod schemas;
mod server;
mod step;
mod version;

pub use effects::effects_of_patches;
pub use operation::{Operation, Operations, Request};
pub use result::{Entry, Merged, Outcome, Plan, Planned};
pub use run::{plan, unplanned};
