//! Kinds that several families read.

pub mod kubernetes;
pub mod machine_api;
