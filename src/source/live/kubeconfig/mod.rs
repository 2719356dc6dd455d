//! From kubeconfig files and flags to one server, its trust and its user, by client-go's rules.

mod access;
mod connection;
mod entry;
mod error;
mod files;
mod pod;
mod profile;
mod target;

pub use access::Access;
pub use connection::Connection;
pub use error::KubeconfigError;
pub use files::Kubeconfigs;
pub use profile::{KeyPair, Profile};
pub use target::Target;
