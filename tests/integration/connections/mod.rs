//! How a cluster is reached: client-go's rules, each against a server on loopback.

mod certificates;
mod credentials;
mod kubeconfigs;
#[cfg(unix)]
mod oidc;
#[cfg(unix)]
mod plugins;
mod proxies;
mod waiting;
