//! POSIX sh scripts: those of `--emit`, and the way back from what a run has changed.

mod emit;
mod journal;
mod kubectl;

pub use emit::{Script, check_folder};
pub use journal::Journal;
