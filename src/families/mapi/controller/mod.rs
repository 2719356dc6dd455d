//! What the installer and the Machine API's controllers do with the objects that they are given.

pub mod authority;
pub mod installer;
pub mod instances;
pub mod mirror;
pub mod pair;
