//! What the installer and the Machine API's controllers do with the objects that they are given.

pub mod admission;
pub mod authority;
pub mod installer;
pub mod instances;
pub mod machine_set;
pub mod machine_sets;
pub mod masters;
pub mod mirror;
pub mod pair;
mod scaling;
pub mod stamp;
pub mod workers;
