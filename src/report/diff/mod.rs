//! The reports of `diff`: what happened, and then the audit of NEW with only its news.

mod events;
mod headline;
mod html;
pub mod json;
mod lines;
mod markdown;
mod render;
mod text;
mod timeline;
mod tools;

pub use render::write;
