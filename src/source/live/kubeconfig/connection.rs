//! kubectl's connection flags, and how they are laid over a kubeconfig's entries.

use crate::source::live::address::Address;
use kube::config::{AuthInfo, Cluster};
use secrecy::SecretString;
use std::time::Duration;

/// kubectl's connection flags, and our deadline. No text in it is empty.
#[derive(Clone)]
pub struct Connection {
    pub cluster: Option<String>,
    pub user: Option<String>,
    pub server: Option<String>,
    pub token: Option<SecretString>,
    pub username: Option<String>,
    pub password: Option<SecretString>,
    pub impersonate: Option<String>,
    pub impersonate_groups: Vec<String>,
    pub impersonate_uid: Option<String>,
    pub certificate_authority: Option<String>,
    pub client_certificate: Option<String>,
    pub client_key: Option<String>,
    pub insecure: bool,
    pub tls_server_name: Option<String>,
    pub disable_compression: bool,
    pub request_timeout: Option<Duration>,
    /// For each phase of one cluster: the login, the reading, and each later round.
    pub cluster_timeout: Duration,
}

impl Connection {
    /// The flags that name a file.
    pub(super) const FILES: [&str; 3] = [
        "--certificate-authority",
        "--client-certificate",
        "--client-key",
    ];

    /// Each flag that takes a value and may be shown, with that value.
    pub fn shown(&self) -> Vec<(&'static str, String)> {
        let server = self.server.as_deref().and_then(Address::parse);
        let single = [
            ("--cluster", &self.cluster),
            ("--user", &self.user),
            ("--server", &server.map(|address| address.to_string())),
            ("--username", &self.username),
            ("--as", &self.impersonate),
            ("--as-uid", &self.impersonate_uid),
            ("--certificate-authority", &self.certificate_authority),
            ("--client-certificate", &self.client_certificate),
            ("--client-key", &self.client_key),
            ("--tls-server-name", &self.tls_server_name),
        ];
        let single = single
            .into_iter()
            .filter_map(|(flag, value)| Some((flag, value.clone()?)));
        let groups = self
            .impersonate_groups
            .iter()
            .map(|group| ("--as-group", group.clone()));
        single.chain(groups).collect()
    }

    /// Whether a token or a password was given, which [`Connection::shown`] leaves out.
    pub(super) fn has_secret(&self) -> bool {
        let server = self.server.as_deref().and_then(Address::parse);
        self.token.is_some()
            || self.password.is_some()
            || server.is_some_and(|url| url.login.is_some())
    }

    pub(super) fn override_cluster(&self, cluster: &mut Cluster) {
        // The name that fits the kubeconfig's server need not fit another.
        if self.server.is_some() || self.tls_server_name.is_some() {
            cluster.tls_server_name = self.tls_server_name.clone();
        }
        replace(&mut cluster.server, &self.server);
        // Either flag replaces all that the kubeconfig says of trust.
        if self.certificate_authority.is_some() || self.insecure {
            cluster.certificate_authority = self.certificate_authority.clone();
            cluster.certificate_authority_data = None;
            cluster.insecure_skip_tls_verify = Some(self.insecure);
        }
        if self.disable_compression {
            cluster.disable_compression = Some(true);
        }
    }

    pub(super) fn override_user(&self, user: &mut AuthInfo) {
        if self.token.is_some() {
            user.token = self.token.clone();
            user.token_file = None;
        }
        replace(&mut user.client_certificate, &self.client_certificate);
        replace(&mut user.client_key, &self.client_key);
        replace(&mut user.username, &self.username);
        replace(&mut user.password, &self.password);
        replace(&mut user.impersonate, &self.impersonate);
        replace(&mut user.impersonate_uid, &self.impersonate_uid);
        if !self.impersonate_groups.is_empty() {
            user.impersonate_groups = Some(self.impersonate_groups.clone());
        }
    }
}

fn replace<T: Clone>(field: &mut Option<T>, flag: &Option<T>) {
    if flag.is_some() {
        field.clone_from(flag);
    }
}
