//! The cluster and the user of one target, with the flags laid over them and kubectl's checks made.

use super::error::KubeconfigError;
use super::pod;
use super::target::Target;
use crate::model::Json;
use crate::source::live::address::Address;
use base64::prelude::*;
use kube::config::{AuthInfo, Cluster};
use secrecy::ExposeSecret;
use serde_json::Value;
use std::path::PathBuf;

/// A client certificate and its key, in PEM.
#[derive(Clone, PartialEq, Eq)]
pub struct KeyPair {
    pub certificate: Vec<u8>,
    pub key: Vec<u8>,
}

/// All that is needed to log in to one server and to reach it.
pub struct Profile {
    pub server: Address,
    /// The context's own.
    pub namespace: String,
    pub cluster: Cluster,
    /// In PEM. With none, the system's authorities are trusted.
    pub authority: Option<Vec<u8>>,
    /// What the cluster has to tell a credential plugin.
    pub plugin_config: Value,
    pub user: AuthInfo,
    pub key_pair: Option<KeyPair>,
    /// The kubeconfig that defines the user.
    pub user_file: Option<PathBuf>,
}

/// The entries in use, as the files have them.
#[derive(Default)]
struct Chosen {
    cluster_name: String,
    cluster: Cluster,
    plugin_config: Value,
    user: AuthInfo,
    user_file: Option<PathBuf>,
    namespace: Option<String>,
}

impl Profile {
    pub fn of(target: &Target) -> Result<Profile, KubeconfigError> {
        let chosen = choose(target)?;
        let (mut cluster, mut user) = (chosen.cluster, chosen.user);
        target.connection.override_cluster(&mut cluster);
        target.connection.override_user(&mut user);
        check_user(&user)?;

        let server = cluster.server.as_deref();
        let server = server.ok_or(KubeconfigError::NoServer(chosen.cluster_name))?;
        let server = Address::parse(server)
            .filter(|server| matches!(server.scheme(), "http" | "https"))
            .ok_or(KubeconfigError::BadServer)?;
        let authority = file_or_data(
            (
                "certificate-authority",
                cluster.certificate_authority.as_deref(),
            ),
            (
                "certificate-authority-data",
                cluster.certificate_authority_data.as_deref(),
            ),
        )?;
        if server.is_tls() && authority.is_some() && cluster.insecure_skip_tls_verify == Some(true)
        {
            return Err(KubeconfigError::Both(
                "insecure-skip-tls-verify",
                "a certificate-authority",
            ));
        }
        Ok(Profile {
            server,
            namespace: chosen.namespace.unwrap_or_else(|| "default".into()),
            cluster,
            authority,
            plugin_config: chosen.plugin_config,
            key_pair: key_pair(&user)?,
            user,
            user_file: chosen.user_file,
        })
    }
}

fn choose(target: &Target) -> Result<Chosen, KubeconfigError> {
    let Target {
        files,
        connection: flags,
        ..
    } = target;
    let context = match &target.context {
        Some(name) => {
            &files
                .context(name)
                .ok_or_else(|| KubeconfigError::NoContext(name.clone()))?
                .fields
        }
        None => &Value::Null,
    };
    let mut chosen = Chosen {
        cluster_name: flags
            .cluster
            .clone()
            .unwrap_or_else(|| context.spelt("cluster")),
        namespace: context.word("namespace").map(str::to_owned),
        ..Chosen::default()
    };

    let user_name = flags.user.clone().unwrap_or_else(|| context.spelt("user"));
    if let Some(entry) = files.user(&user_name) {
        chosen.user = entry.user()?;
        chosen.user_file = Some(entry.file.clone());
    } else if flags.user.is_some() {
        return Err(KubeconfigError::NoUser(user_name));
    }

    if let Some(entry) = files.cluster(&chosen.cluster_name) {
        chosen.cluster = entry.cluster()?;
        chosen.plugin_config = entry.plugin_config();
        return Ok(chosen);
    }
    if flags.server.is_some() && flags.cluster.is_none() {
        return Ok(chosen);
    }
    if !chosen.cluster_name.is_empty() {
        return Err(KubeconfigError::NoCluster(chosen.cluster_name));
    }
    match pod::find() {
        Some(pod) => Ok(Chosen {
            cluster: pod.cluster,
            user: pod.user,
            namespace: chosen.namespace.or(pod.namespace),
            ..Chosen::default()
        }),
        None if files.paths().is_empty() => Err(KubeconfigError::NoFile),
        None => Err(KubeconfigError::NoCurrentContext),
    }
}

fn check_user(user: &AuthInfo) -> Result<(), KubeconfigError> {
    let has_token = user.token.is_some() || user.token_file.is_some();
    if has_token && (user.username.is_some() || user.password.is_some()) {
        return Err(KubeconfigError::Both("a token", "a username or password"));
    }
    if user.exec.is_some() && user.auth_provider.is_some() {
        return Err(KubeconfigError::Both("exec", "auth-provider"));
    }
    let has_details = user.impersonate_uid.is_some()
        || user
            .impersonate_groups
            .as_ref()
            .is_some_and(|groups| !groups.is_empty())
        || user
            .impersonate_user_extra
            .as_ref()
            .is_some_and(|extra| !extra.is_empty());
    if has_details && user.impersonate.is_none() {
        return Err(KubeconfigError::Without(
            "a group, uid or extra to impersonate",
            "a user (--as)",
        ));
    }
    Ok(())
}

/// A key with no certificate is not used.
fn key_pair(user: &AuthInfo) -> Result<Option<KeyPair>, KubeconfigError> {
    let certificate = file_or_data(
        ("client-certificate", user.client_certificate.as_deref()),
        (
            "client-certificate-data",
            user.client_certificate_data.as_deref(),
        ),
    )?;
    let Some(certificate) = certificate else {
        return Ok(None);
    };
    let key = file_or_data(
        ("client-key", user.client_key.as_deref()),
        (
            "client-key-data",
            user.client_key_data
                .as_ref()
                .map(ExposeSecret::expose_secret),
        ),
    )?;
    let key = key.ok_or(KubeconfigError::Without(
        "a client-certificate",
        "a client-key",
    ))?;
    Ok(Some(KeyPair { certificate, key }))
}

/// A field's name, and its value if it is set.
type Named<'v> = (&'static str, Option<&'v str>);

fn file_or_data(
    (field, path): Named,
    (data_field, data): Named,
) -> Result<Option<Vec<u8>>, KubeconfigError> {
    match (path, data) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err(KubeconfigError::Both(field, data_field)),
        (Some(path), None) => {
            std::fs::read(path)
                .map(Some)
                .map_err(|cause| KubeconfigError::File {
                    field,
                    // People do paste a key where its file's name belongs.
                    path: if looks_like_content(path) {
                        "(not shown)"
                    } else {
                        path
                    }
                    .to_owned(),
                    cause: cause.to_string(),
                })
        }
        (None, Some(data)) => BASE64_STANDARD
            .decode(data.replace(['\r', '\n'], ""))
            .map(Some)
            .map_err(|_| KubeconfigError::NotBase64(data_field)),
    }
}

/// PEM, plain or in base64.
fn looks_like_content(path: &str) -> bool {
    path.contains("-----BEGIN") || path.contains("LS0tLS1CRUdJTi")
}
