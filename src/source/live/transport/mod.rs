//! The way to one server, by its proxy and with TLS, and one exchange on it.

mod client;
mod diagnose;
mod dial;
mod no_proxy;
mod proxy;
mod tls;
mod trust;

pub use client::{Reply, Transport};
