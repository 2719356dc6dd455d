//! What we write and read back in a later run, or a later release.

pub mod baseline;
pub mod dump;
pub mod file;
