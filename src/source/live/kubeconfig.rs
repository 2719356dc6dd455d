//! kubeconfig files and connection flags, treated as kubectl treats them.

use crate::model::{Kind, Role};
use kube::Config;
use kube::config::{
    AuthInfo, Context, KubeConfigOptions, Kubeconfig, NamedAuthInfo, NamedCluster, NamedContext,
};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// kubectl's connection flags.
#[derive(Clone, Default)]
pub struct Connection {
    pub cluster: Option<String>,
    pub user: Option<String>,
    pub server: Option<String>,
    pub token: Option<String>,
    pub impersonate: Option<String>,
    pub impersonate_groups: Vec<String>,
    pub impersonate_uid: Option<String>,
    pub certificate_authority: Option<String>,
    pub client_certificate: Option<String>,
    pub client_key: Option<String>,
    pub insecure: Option<bool>,
    pub tls_server_name: Option<String>,
    pub disable_compression: bool,
    pub request_timeout: Option<Duration>,
}

/// The merged kubeconfig files.
#[derive(Clone, Default)]
pub struct Kubeconfigs {
    merged: Arc<Kubeconfig>,
    /// The file that was named, unless it is a pipe.
    path: Option<String>,
    pub has_pipe: bool,
}

/// One cluster to read.
#[derive(Clone)]
pub struct Target {
    pub name: String,
    pub role: Option<Role>,
    /// None for flags alone, or a pod's service account.
    pub context: Option<String>,
    pub files: Kubeconfigs,
    pub connection: Connection,
}

impl Kubeconfigs {
    /// `--kubeconfig`, else each file of `KUBECONFIG` that exists, else the one in the home directory.
    pub fn load(explicit: Option<&Path>) -> Result<Kubeconfigs, String> {
        let listed: Vec<PathBuf> =
            match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
                Some(list) => std::env::split_paths(&list).collect(),
                None => std::env::home_dir()
                    .map(|home| home.join(".kube").join("config"))
                    .into_iter()
                    .collect(),
            };
        let paths = explicit.map_or_else(
            || listed.into_iter().filter(|path| path.exists()).collect(),
            |path| vec![path.to_owned()],
        );
        let mut merged = Kubeconfig::default();
        for path in paths {
            // The parser's own message would quote the file, credentials and all.
            let mut next = Kubeconfig::read_from(&path).map_err(|error| match error {
                kube::config::KubeconfigError::ReadConfig(cause, _) => {
                    format!("the kubeconfig {} cannot be read: {cause}", path.display())
                }
                _ => format!("{} is not a valid kubeconfig", path.display()),
            })?;
            next.current_context.take_if(|name| name.is_empty());
            (next.kind, next.api_version) = (None, None);
            merged = merged.merge(next).map_err(|_| {
                format!(
                    "{} cannot be merged with the kubeconfigs before it",
                    path.display()
                )
            })?;
        }
        Ok(Kubeconfigs {
            merged: Arc::new(merged),
            has_pipe: explicit.is_some_and(|path| !path.is_file()),
            path: explicit
                .filter(|path| path.is_file())
                .map(|path| path.display().to_string()),
        })
    }

    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    pub fn contexts(&self) -> impl Iterator<Item = &str> {
        self.merged
            .contexts
            .iter()
            .map(|context| context.name.as_str())
    }

    pub fn current(&self) -> Option<&str> {
        self.merged.current_context.as_deref()
    }

    /// The contexts that a name or a glob stands for.
    pub fn matching(&self, pattern: &str) -> Result<Vec<String>, String> {
        if self.contexts().any(|name| name == pattern) {
            return Ok(vec![pattern.to_owned()]);
        }
        let glob = globset::Glob::new(pattern).map(|glob| glob.compile_matcher());
        let mut names: Vec<String> = self
            .contexts()
            .filter(|name| glob.as_ref().is_ok_and(|glob| glob.is_match(name)))
            .map(str::to_owned)
            .collect();
        names.sort();
        if names.is_empty() {
            Err(format!("the kubeconfig has no context {pattern}"))
        } else {
            Ok(names)
        }
    }
}

impl Target {
    pub fn may_have(&self, kind: Kind) -> bool {
        self.role.is_none_or(|role| {
            (role == Role::Garden) == (kind.info().side == crate::model::Side::Garden)
        })
    }

    pub async fn config(&self) -> Result<Config, String> {
        let (files, flags) = (&self.files.merged, &self.connection);
        let named = |wanted: &str| {
            files
                .contexts
                .iter()
                .find(|context| context.name == wanted)
                .ok_or(format!("the kubeconfig has no context {wanted}"))
        };
        let context = self
            .context
            .as_deref()
            .map(named)
            .transpose()?
            .and_then(|context| context.context.clone())
            .unwrap_or_default();
        let cluster_name = flags.cluster.as_ref().unwrap_or(&context.cluster);
        let cluster = files
            .clusters
            .iter()
            .find(|cluster| cluster.name == *cluster_name)
            .and_then(|cluster| cluster.cluster.clone());
        let user_name = flags
            .user
            .as_ref()
            .or(context.user.as_ref())
            .filter(|name| !name.is_empty());
        let user = files
            .auth_infos
            .iter()
            .find(|user| Some(&user.name) == user_name)
            .map(|user| user.auth_info.clone().unwrap_or_default());
        if let Some(name) = user_name.filter(|_| user.is_none() && flags.user.is_some()) {
            return Err(format!("the kubeconfig has no user {name}"));
        }
        if cluster.is_none() && flags.server.is_none() {
            if !cluster_name.is_empty() {
                return Err(format!("the kubeconfig has no cluster {cluster_name}"));
            }
            let mut config = Config::incluster().map_err(|_| "there is no kubeconfig context to read, and this is no pod. Give --context, --kubeconfig or a PATH")?;
            config.auth_info = flags.override_user(config.auth_info);
            return Ok(config);
        }

        let cluster = flags.override_cluster(cluster.unwrap_or_default());
        let proxy = cluster
            .proxy_url
            .as_deref()
            .filter(|url| !url.is_empty())
            .map(str::parse)
            .transpose()
            .map_err(|_| "the kubeconfig's proxy-url is not a URL")?;
        let only = || "only".to_owned();
        let single = Kubeconfig {
            clusters: vec![NamedCluster {
                name: only(),
                cluster: Some(cluster),
                ..NamedCluster::default()
            }],
            auth_infos: vec![NamedAuthInfo {
                name: only(),
                auth_info: Some(flags.override_user(user.unwrap_or_default())),
                ..NamedAuthInfo::default()
            }],
            contexts: vec![NamedContext {
                name: only(),
                context: Some(Context {
                    cluster: only(),
                    user: Some(only()),
                    ..context
                }),
                ..NamedContext::default()
            }],
            current_context: Some(only()),
            ..Kubeconfig::default()
        };
        let mut config = Config::from_custom_kubeconfig(single, &KubeConfigOptions::default())
            .await
            .map_err(|error| format!("the kubeconfig cannot be used: {error}"))?;
        // kubectl's own proxy-url beats NO_PROXY, and loopback never goes through the environment's proxy.
        let host = config
            .cluster_url
            .host()
            .unwrap_or_default()
            .trim_matches(['[', ']']);
        if proxy.is_some()
            || host == "localhost"
            || host
                .parse::<std::net::IpAddr>()
                .is_ok_and(|address| address.is_loopback())
        {
            config.proxy_url = proxy;
        }
        Ok(config)
    }
}

impl Connection {
    fn override_cluster(&self, mut cluster: kube::config::Cluster) -> kube::config::Cluster {
        if let Some(server) = &self.server {
            (cluster.server, cluster.tls_server_name) = (Some(server.clone()), None);
        }
        if let Some(server) = cluster
            .server
            .as_mut()
            .filter(|server| !server.contains("://"))
        {
            server.insert_str(0, "https://");
        }
        if self.certificate_authority.is_some() || self.insecure == Some(true) {
            (
                cluster.certificate_authority,
                cluster.certificate_authority_data,
            ) = (self.certificate_authority.clone(), None);
            cluster.insecure_skip_tls_verify = None;
        }
        cluster.insecure_skip_tls_verify = self.insecure.or(cluster.insecure_skip_tls_verify);
        cluster.tls_server_name = self.tls_server_name.clone().or(cluster.tls_server_name);
        cluster.disable_compression = self
            .disable_compression
            .then_some(true)
            .or(cluster.disable_compression);
        cluster
    }

    fn override_user(&self, mut user: AuthInfo) -> AuthInfo {
        if let Some(token) = &self.token {
            user = AuthInfo {
                token: Some(token.clone().into()),
                token_file: None,
                username: None,
                password: None,
                auth_provider: None,
                exec: None,
                ..user
            };
        }
        if self.client_certificate.is_some() {
            (user.client_certificate, user.client_certificate_data) =
                (self.client_certificate.clone(), None);
        }
        if self.client_key.is_some() {
            (user.client_key, user.client_key_data) = (self.client_key.clone(), None);
        }
        user.impersonate = self.impersonate.clone().or(user.impersonate);
        user.impersonate_uid = self.impersonate_uid.clone().or(user.impersonate_uid);
        if !self.impersonate_groups.is_empty() {
            user.impersonate_groups = Some(self.impersonate_groups.clone());
        }
        user
    }
}
