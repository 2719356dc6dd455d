//! Tests against a real etcd and kube-apiserver on loopback, through real `kubectl drift`. They take `etcd`, `etcdctl`,
//! `kube-apiserver` and `kubectl` from `KUBEBUILDER_ASSETS` or `PATH`, and fail if those are missing.

mod audit;
mod diff;
mod evidence;
mod fix;
mod login;
mod manual;
mod migration;
mod plan;
mod plan_merge;
mod plugin;
mod server;
