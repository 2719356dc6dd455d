//! Turns API servers and bytes into a world. It knows no rule: it is told which kinds are wanted.

mod assemble;
pub mod az;
mod azure;
mod content;
mod copies;
mod door;
mod etcd;
pub mod layout;
pub mod live;
mod process;
mod redact;
pub mod text;
mod unpack;
mod walk;

pub use assemble::{Draft, assemble};
pub use door::{admit_reply, is_source_of};
pub use walk::{Input, read_inputs};
