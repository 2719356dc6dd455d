//! What changed between two stored states of one object, less what is only spelt otherwise.

mod matching;
mod policy;
mod tree;
mod walk;

pub use policy::{Decoded, Policy};
pub use tree::{between, covered};
pub use walk::{Changes, between_values};
