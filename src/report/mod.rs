//! One file for each output format. Nothing here judges anything.

mod answer;
mod command;
pub mod diff;
mod digest;
pub mod explain;
mod format;
mod gaps;
pub mod groups;
mod html;
pub mod json;
mod junit;
mod machines;
mod markdown;
mod message;
mod missing;
mod outcome;
pub mod plan;
mod prometheus;
mod remarks;
mod render;
mod sarif;
mod stream;
mod suites;
mod summary;
mod telling;
pub mod text;
mod words;

pub use format::{Form, Format};
pub use machines::when_in_words;
pub use outcome::{Invocation, Report};
pub use summary::{problem_line, tags};
