//! Objects out of etcd's own storage.

pub mod backup_name;
mod bbolt;
mod cbor;
pub mod incremental;
pub mod objects;
mod protobuf;
pub mod store;
#[cfg(test)]
mod tests;

pub use bbolt::is_snapshot;
pub use store::read_snapshot;
