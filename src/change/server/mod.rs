//! A live cluster's part in a plan: it is read, and asked for dry runs. Nothing is written.

mod answer;
mod api;
mod dry_run;
mod look_up;

pub use answer::{Answer, Untried};
pub use api::Servers;
