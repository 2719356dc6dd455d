//! The two kinds of `kubectl apply`, as functions from an object and a manifest to an object.

pub mod client_side;
mod keyed;
mod members;
pub mod server_side;
