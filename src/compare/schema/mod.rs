//! What an API server does to an object by its schema: pruning, defaults and validation.

mod fill;
mod node;
mod parse;
mod validate;

pub use fill::{fill_defaults, prune};
pub use node::{Merging, Schema};
pub use parse::{OutlineError, parse};
pub use validate::violations;
