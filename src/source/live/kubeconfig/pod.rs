//! A pod's service account, which stands in where no kubeconfig selects a cluster.

use kube::config::{AuthInfo, Cluster};
use std::path::Path;

const ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

/// The entries that a kubeconfig for this pod would have.
pub struct Pod {
    pub cluster: Cluster,
    pub user: AuthInfo,
    pub namespace: Option<String>,
}

/// Nothing, outside a pod or in one that has no token.
pub fn find() -> Option<Pod> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let file = |name| Some(format!("{ACCOUNT}/{name}")).filter(|path| Path::new(path).is_file());
    let host = variable("KUBERNETES_SERVICE_HOST")?;
    let port = variable("KUBERNETES_SERVICE_PORT")?;
    let host = if host.contains(':') {
        format!("[{host}]")
    } else {
        host
    };
    let mounted_namespace = || std::fs::read_to_string(file("namespace")?).ok();
    let namespace = variable("POD_NAMESPACE").or_else(mounted_namespace);
    Some(Pod {
        cluster: Cluster {
            server: Some(format!("https://{host}:{port}")),
            certificate_authority: file("ca.crt"),
            ..Cluster::default()
        },
        user: AuthInfo {
            token_file: Some(file("token")?),
            ..AuthInfo::default()
        },
        namespace: namespace.map(|name| name.trim().to_owned()),
    })
}
