//! Kinds and behaviour that several families share.

pub mod admission;
pub mod health_checks;
pub mod kubernetes;
pub mod machine_api;
pub mod many;
pub mod masters;
pub mod nodes;
pub mod provider_spec;
