//! Turns API servers and bytes into a world. It knows no rule: it is told which kinds are wanted.

mod allow_list;
mod assemble;
pub mod az;
pub mod azure;
mod budget;
mod content;
mod copies;
mod error;
mod etcd;
mod extras;
mod history;
mod input;
mod input_path;
mod kustomize;
pub mod layout;
pub mod live;
pub mod manifests;
mod process;
mod sanitize;
pub mod text;
mod unpack;
mod walk;
pub mod wrappers;

pub use assemble::{ClusterInput, assemble};
pub use extras::Extras;
pub use history::with_history;
pub use input::{Exclusions, Input};
pub use sanitize::{is_relevant, is_source_of, sanitize_any, sanitize_reply};
pub use walk::read_inputs;
