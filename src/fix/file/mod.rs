//! `--in-place`: the least edit to a YAML or JSON file that does what a patch does.

mod edit;
mod files;
mod splice;
#[cfg(test)]
mod tests;
pub mod undo;

pub use files::Files;
