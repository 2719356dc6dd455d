//! The comparison core. It knows no product: fields reach it as tables.

pub mod changes;
pub mod conversion;
pub mod diff;
pub mod mapping;
pub mod merge;
pub mod opaque;
pub mod patch;
pub mod pattern;
pub mod quantity;
pub mod schema;
pub mod selector;
pub mod typed;
pub mod unset;
pub mod version;
