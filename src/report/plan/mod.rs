//! The reports of `plan`, a file for each format.

mod headline;
mod html;
pub mod json;
mod junit;
mod markdown;
mod outlook;
mod prometheus;
mod render;
mod sarif;
mod text;
pub(super) mod words;

pub use render::write;
