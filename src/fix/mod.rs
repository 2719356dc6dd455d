//! Takes the fixes that the rules offer, shows them, asks, and applies them to a cluster, to files
//! or to a script.

mod ask;
mod closing;
mod cluster;
mod consent;
mod file;
mod foresight;
mod homes;
mod interrupt;
mod landing;
mod offer;
mod round;
mod run;
mod screen;
mod script;
mod settings;
mod show;
mod steps;

pub use file::undo::undo;
pub use run::run;
pub use settings::{DryRun, Settings};
