//! Objects out of text: YAML, JSON, and whatever terminals and tickets make of them.
//!
//! The text streams through `decode` and `scan`, which cuts it into documents and list items. Only
//! the fragments that pass a byte search are parsed, on all cores.

mod clean;
mod conclude;
mod cursor;
pub mod decode;
pub mod defect;
mod document;
mod filter;
mod finder;
pub mod fragment;
mod harvest;
mod interruption;
mod job;
mod json_bytes;
mod json_pack;
mod json_rest;
mod json_scan;
mod lines;
mod lists;
mod naming;
mod objects;
pub mod parsed;
mod pipeline;
mod refusal;
mod request;
pub mod scan;
mod summary;
#[cfg(test)]
mod tests;
pub mod yaml;

pub use filter::Filter;
pub use pipeline::{read, read_within};
pub use request::Request;
