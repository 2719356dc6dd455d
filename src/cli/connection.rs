//! kubectl's connection flags, and those of a fleet. As in kubectl, an empty value is no value.

use super::completion;
use crate::source::live::Connection;
use clap::ValueHint;
use clap::builder::{OsStringValueParser, StringValueParser, TypedValueParser};
use clap_complete::ArgValueCandidates;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// An `Option` that the value's parser fills, so that `--flag=` leaves it unset.
type OrUnset<T> = Option<T>;

/// What says which clusters are read, and how they are reached.
#[derive(clap::Args)]
#[command(next_help_heading = "Connection (as in kubectl)")]
pub struct Flags {
    /// The kubeconfig file to use
    #[arg(
        long,
        value_name = "FILE",
        value_hint = ValueHint::FilePath,
        value_parser = OsStringValueParser::new().map(path_if_given),
        default_value = "",
        hide_default_value = true
    )]
    pub kubeconfig: OrUnset<PathBuf>,
    /// A context to read. It may repeat, and may be a glob
    #[arg(long, value_name = "NAME", add = ArgValueCandidates::new(completion::contexts))]
    pub context: Vec<String>,
    /// Read every context of the kubeconfig
    #[arg(long)]
    pub all_contexts: bool,
    /// Judge only this namespace's objects [default: all namespaces]
    #[arg(
        short,
        long,
        value_name = "NAME",
        value_parser = StringValueParser::new().map(|name| given(&Some(name))),
        default_value = "",
        hide_default_value = true
    )]
    pub namespace: OrUnset<String>,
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
    #[arg(long, allow_hyphen_values = true)]
    token: Option<String>,
    /// A user name for basic authentication
    #[arg(long, value_name = "NAME")]
    username: Option<String>,
    /// Its password
    #[arg(long, allow_hyphen_values = true)]
    password: Option<String>,
    /// A user to impersonate
    #[arg(long = "as", value_name = "USER")]
    impersonate: Option<String>,
    /// A group to impersonate. It may repeat
    #[arg(long, value_name = "GROUP")]
    as_group: Vec<String>,
    /// A uid to impersonate
    #[arg(long, value_name = "UID")]
    as_uid: Option<String>,
    /// The certificate authority's file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    certificate_authority: Option<String>,
    /// A client certificate's file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    client_certificate: Option<String>,
    /// Its key's file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    client_key: Option<String>,
    /// Do not check the server's certificate
    #[arg(
        long,
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "true",
        value_name = "BOOL",
        hide_possible_values = true
    )]
    insecure_skip_tls_verify: Option<bool>,
    /// The name to check the server's certificate against
    #[arg(long, value_name = "NAME")]
    tls_server_name: Option<String>,
    /// Do not ask for compressed replies
    #[arg(
        long,
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "true",
        value_name = "BOOL",
        hide_possible_values = true
    )]
    disable_compression: Option<bool>,
    /// How long one request may take; 0 for no limit [default: until 18s of silence]
    #[arg(
        long,
        value_name = "TIME",
        value_parser = duration_if_given,
        default_value = "",
        hide_default_value = true
    )]
    pub request_timeout: OrUnset<Duration>,
    /// How long a cluster's login, and then its reading, may take; 0 for no limit
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "5m")]
    cluster_timeout: Duration,
    /// How many clusters are read side by side [default: 8 of those that answer]
    #[arg(long, value_name = "N")]
    pub parallel: Option<NonZeroUsize>,
    #[arg(long, hide = true)]
    cache_dir: Option<String>,
}

/// `30`, `30s`, `1m30s` or `500ms`.
fn duration(text: &str) -> Result<Duration, &'static str> {
    const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    let time = text
        .parse()
        .ok()
        .map(Duration::from_secs)
        .or_else(with_unit);
    let time = time.ok_or("give a time such as 30s or 2m")?;
    Ok(if time.is_zero() {
        FOREVER
    } else {
        time.min(FOREVER)
    })
}

fn duration_if_given(text: &str) -> Result<Option<Duration>, &'static str> {
    if text.is_empty() {
        return Ok(None);
    }
    duration(text).map(Some)
}

fn path_if_given(path: OsString) -> Option<PathBuf> {
    (!path.is_empty()).then(|| path.into())
}

fn given(value: &Option<String>) -> Option<String> {
    value.clone().filter(|value| !value.is_empty())
}

impl Flags {
    pub fn names_a_cluster(&self) -> bool {
        self.all_contexts || self.context.iter().any(|name| !name.is_empty())
    }

    pub fn connection(&self) -> Connection {
        let groups = self.as_group.iter().filter(|group| !group.is_empty());
        Connection {
            cluster: given(&self.cluster),
            user: given(&self.user),
            server: given(&self.server),
            token: given(&self.token).map(Into::into),
            username: given(&self.username),
            password: given(&self.password).map(Into::into),
            impersonate: given(&self.impersonate),
            impersonate_groups: groups.cloned().collect(),
            impersonate_uid: given(&self.as_uid),
            certificate_authority: given(&self.certificate_authority),
            client_certificate: given(&self.client_certificate),
            client_key: given(&self.client_key),
            insecure: self.insecure_skip_tls_verify == Some(true),
            tls_server_name: given(&self.tls_server_name),
            disable_compression: self.disable_compression == Some(true),
            request_timeout: self.request_timeout,
            cluster_timeout: self.cluster_timeout,
        }
    }

    /// The flags again, for a command that is printed. Tokens and passwords are left out.
    pub fn repeated(&self) -> Vec<String> {
        let connection = self.connection();
        let kubeconfig = self
            .kubeconfig
            .iter()
            .map(|path| ("--kubeconfig", path.display().to_string()));
        let namespace = self.namespace.iter().map(|name| ("-n", name.clone()));
        let pairs = kubeconfig.chain(namespace).chain(connection.shown());
        let mut words: Vec<String> = pairs
            .flat_map(|(flag, value)| [flag.to_owned(), value])
            .collect();
        if connection.insecure {
            words.push("--insecure-skip-tls-verify".into());
        }
        words
    }
}
