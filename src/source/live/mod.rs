//! Reads clusters through their API servers, which it reaches as kubectl would.

mod address;
mod discovery;
mod failure;
mod fleet;
mod judged;
mod kubeconfig;
mod list;
mod login;
mod objects;
mod options;
mod pages;
mod refusals;
mod retry;
mod session;
mod sessions;
mod trace;
mod transport;

pub use failure::Failure;
pub use fleet::{connect, read};
pub use kubeconfig::{Connection, Kubeconfigs, Target};
pub use objects::{Resource, Write};
pub use options::ReadOptions;
pub use session::Session;
pub use sessions::Sessions;
pub use trace::show_requests;
