//! The hash in the name of a pool's MachineClass. When it changes, the pool's nodes are replaced.

mod assigned;
pub mod config;
pub mod ingredient;
pub mod key;
pub mod names;
pub mod providers;
