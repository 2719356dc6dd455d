//! A document as one run of bytes, which is read in place, with no tree.
//!
//! What is not known of a document stands in it, where the value would be. So no read can get
//! past a masked or withheld place without meeting it.

mod document;
mod format;
mod keys;
mod mark;
mod node;
mod packer;

pub use document::Packed;
pub use mark::{Mark, Marking};
pub use node::{Content, Node};
pub use packer::Packer;
