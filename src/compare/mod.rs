//! The comparison core. It knows no product: fields reach it as tables.

pub mod conversion;
pub mod diff;
pub mod mapping;
pub mod patch;
pub mod pattern;
pub mod quantity;
pub mod selector;
pub mod typed;
pub mod unset;
pub mod version;
