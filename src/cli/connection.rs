//! kubectl's connection flags, and those of a fleet.

use super::completion;
use crate::source::live::Connection;
use clap_complete::ArgValueCandidates;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Connection (as in kubectl)")]
pub struct Flags {
    /// The kubeconfig file to use
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// A context to read. It may repeat, and may be a glob
    #[arg(long, value_name = "NAME", add = ArgValueCandidates::new(completion::contexts))]
    pub context: Vec<String>,
    /// Read every context of the kubeconfig
    #[arg(long)]
    pub all_contexts: bool,
    /// Judge only this namespace's objects [default: all namespaces]
    #[arg(short, long, value_name = "NAME")]
    pub namespace: Option<String>,
    /// Judge all namespaces, which is the default
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
    /// The kubeconfig cluster to use
    #[arg(long, value_name = "NAME")]
    cluster: Option<String>,
    /// The kubeconfig user to use
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// The address of the API server
    #[arg(short, long, value_name = "URL")]
    server: Option<String>,
    /// A bearer token
    #[arg(long)]
    token: Option<String>,
    /// A user to impersonate
    #[arg(long = "as", value_name = "USER")]
    impersonate: Option<String>,
    /// A group to impersonate. It may repeat
    #[arg(long, value_name = "GROUP", requires = "impersonate")]
    as_group: Vec<String>,
    /// A uid to impersonate
    #[arg(long, value_name = "UID", requires = "impersonate")]
    as_uid: Option<String>,
    /// The certificate authority's file
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    certificate_authority: Option<String>,
    /// A client certificate's file
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    client_certificate: Option<String>,
    /// Its key's file
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    client_key: Option<String>,
    /// Do not check the server's certificate
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL", hide_possible_values = true)]
    insecure_skip_tls_verify: Option<bool>,
    /// The name to check the server's certificate against
    #[arg(long, value_name = "NAME")]
    tls_server_name: Option<String>,
    /// Do not ask for compressed replies
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL", hide_possible_values = true)]
    disable_compression: Option<bool>,
    /// How long one request may take; 0 for no limit [default: 18s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub request_timeout: Option<Duration>,
    /// How long one whole cluster may take; 0 for no limit
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "5m")]
    pub cluster_timeout: Duration,
    /// How many clusters are read side by side
    #[arg(long, value_name = "N", default_value = "8")]
    pub parallel: std::num::NonZeroUsize,
    #[arg(long, hide = true)]
    cache_dir: Option<PathBuf>,
}

/// `30`, `30s`, `1m30s` or `500ms`.
fn duration(text: &str) -> Result<Duration, String> {
    const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);
    let parsed = text
        .parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(|| text.parse::<jiff::SignedDuration>().ok()?.try_into().ok());
    parsed
        .map(|time: Duration| {
            if time.is_zero() {
                FOREVER
            } else {
                time.min(FOREVER)
            }
        })
        .ok_or_else(|| "give a time such as 30s or 2m".into())
}

impl Flags {
    pub fn names_a_cluster(&self) -> bool {
        self.all_contexts || !self.context.is_empty()
    }

    pub fn connection(&self) -> Connection {
        Connection {
            cluster: self.cluster.clone(),
            user: self.user.clone(),
            server: self.server.clone(),
            token: self.token.clone(),
            impersonate: self.impersonate.clone(),
            impersonate_groups: self.as_group.clone(),
            impersonate_uid: self.as_uid.clone(),
            certificate_authority: self.certificate_authority.clone(),
            client_certificate: self.client_certificate.clone(),
            client_key: self.client_key.clone(),
            insecure: self.insecure_skip_tls_verify,
            tls_server_name: self.tls_server_name.clone(),
            disable_compression: self.disable_compression == Some(true),
            request_timeout: self.request_timeout,
        }
    }

    /// The flags again, for a command that is printed. The token is left out, and a password in the server's URL.
    pub fn repeated(&self) -> Vec<String> {
        let kubeconfig = self
            .kubeconfig
            .as_ref()
            .map(|path| path.display().to_string());
        let named = [
            ("--kubeconfig", &kubeconfig),
            ("-n", &self.namespace),
            ("--cluster", &self.cluster),
            ("--user", &self.user),
            (
                "--server",
                &self.server.clone().filter(|url| !url.contains('@')),
            ),
            ("--as", &self.impersonate),
            ("--as-uid", &self.as_uid),
            ("--certificate-authority", &self.certificate_authority),
            ("--client-certificate", &self.client_certificate),
            ("--client-key", &self.client_key),
            ("--tls-server-name", &self.tls_server_name),
        ];
        let pairs = named
            .into_iter()
            .filter_map(|(flag, value)| Some((flag, value.as_ref()?)))
            .chain(self.as_group.iter().map(|group| ("--as-group", group)));
        let insecure = (self.insecure_skip_tls_verify == Some(true))
            .then(|| "--insecure-skip-tls-verify".to_owned());
        pairs
            .flat_map(|(flag, value)| [flag.to_owned(), value.clone()])
            .chain(insecure)
            .collect()
    }
}
