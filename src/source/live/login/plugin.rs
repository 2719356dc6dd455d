//! Exec credential plugins. kube would run them thrice, with no deadline, and quote their output.

use super::credential::Credential;
use super::error::{LoginError, PluginFault};
use crate::model::Json;
use crate::source::live::kubeconfig::{Connection, KeyPair, Profile};
use crate::source::process::{self, Failure};
use crate::source::text::yaml;
use base64::prelude::*;
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde_json::{Value, json};
use std::io::IsTerminal;
use std::process::Stdio;
use tokio::process::Command;
use tokio::sync::Mutex;

const V1: &str = "client.authentication.k8s.io/v1";
const V1BETA1: &str = "client.authentication.k8s.io/v1beta1";

/// Held by the plugin that may prompt.
static TERMINAL: Mutex<()> = Mutex::const_new(());

pub async fn run(
    exec: &ExecConfig,
    profile: &Profile,
    flags: &Connection,
) -> Result<Credential, LoginError> {
    let name = checked_command(exec).map_err(LoginError::PluginEntry)?;
    let blame = |fault| LoginError::Plugin {
        name: name.to_owned(),
        fault,
    };
    let output = output(name, exec, profile, flags).await.map_err(blame)?;
    let status = status(&output, exec).map_err(blame)?;
    let mut credential = Credential {
        key_pair: key_pair(&status).map_err(blame)?,
        expires: status.text("expirationTimestamp").parse().ok(),
        authorization: None,
    };
    if let Some(token) = status.word("token") {
        credential.set_token(token)?;
    } else if credential.key_pair.is_none() {
        return Err(blame(PluginFault::Empty));
    }
    // One that comes expired, as with a wrong clock, would have the plugin run for each request.
    if credential.has_expired() {
        credential.expires = None;
    }
    Ok(credential)
}

/// The command, if kubectl would run this entry.
fn checked_command(exec: &ExecConfig) -> Result<&str, &'static str> {
    let version = exec.api_version.as_deref().unwrap_or_default();
    if ![V1, V1BETA1].contains(&version) {
        return Err("needs the apiVersion client.authentication.k8s.io/v1 or v1beta1");
    }
    if version == V1 && exec.interactive_mode.is_none() {
        return Err("has no interactiveMode, which its apiVersion demands");
    }
    if exec
        .env
        .iter()
        .flatten()
        .any(|variable| !variable.contains_key("name"))
    {
        return Err("has an env item with no name");
    }
    exec.command.as_deref().ok_or("has no command")
}

async fn output(
    name: &str,
    exec: &ExecConfig,
    profile: &Profile,
    flags: &Connection,
) -> Result<Vec<u8>, PluginFault> {
    let can_prompt =
        exec.interactive_mode != Some(ExecInteractiveMode::Never) && std::io::stdin().is_terminal();
    if exec.interactive_mode == Some(ExecInteractiveMode::Always) && !can_prompt {
        return Err(PluginFault::NeedsTerminal);
    }
    let mut command = Command::new(name);
    command.args(exec.args.iter().flatten());
    for variable in exec.env.iter().flatten() {
        let part = |key| variable.get(key).map_or("", String::as_str);
        command.env(part("name"), part("value"));
    }
    command.env(
        "KUBERNETES_EXEC_INFO",
        info(exec, profile, can_prompt).to_string(),
    );
    let _turn = if can_prompt {
        Some(TERMINAL.lock().await)
    } else {
        command.stdin(Stdio::null());
        None
    };

    // Even with no terminal, someone may be logging in through a browser.
    let (limit, flag) = match flags.request_timeout {
        Some(limit) => (limit, "--request-timeout"),
        None => (flags.cluster_timeout, "--cluster-timeout"),
    };
    let output = process::run(&mut command, limit)
        .await
        .map_err(|failure| match failure {
            Failure::NotFound => {
                let hint = exec
                    .install_hint
                    .as_deref()
                    .unwrap_or("Install it, or mend its command");
                PluginFault::NotFound {
                    hint: hint.split_whitespace().collect::<Vec<_>>().join(" "),
                }
            }
            Failure::Late => PluginFault::Late { limit, flag },
            Failure::Other(cause) => PluginFault::NotStarted(cause.to_string()),
        })?;
    if !output.status.success() {
        return Err(PluginFault::Failed(output.status));
    }
    Ok(output.stdout)
}

/// What the plugin is told.
fn info(exec: &ExecConfig, profile: &Profile, can_prompt: bool) -> Value {
    let mut spec = json!({ "interactive": can_prompt });
    if exec.provide_cluster_info {
        let cluster = &profile.cluster;
        let authority = profile
            .authority
            .as_ref()
            .map(|pem| BASE64_STANDARD.encode(pem));
        let fields = [
            ("server", json!(cluster.server)),
            ("tls-server-name", json!(cluster.tls_server_name)),
            (
                "insecure-skip-tls-verify",
                json!(cluster.insecure_skip_tls_verify),
            ),
            ("certificate-authority-data", json!(authority)),
            ("proxy-url", json!(cluster.proxy_url)),
            ("disable-compression", json!(cluster.disable_compression)),
            ("config", profile.plugin_config.clone()),
        ];
        spec["cluster"] = fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .collect();
    }
    json!({"apiVersion": exec.api_version, "kind": "ExecCredential", "spec": spec})
}

fn status(output: &[u8], exec: &ExecConfig) -> Result<Value, PluginFault> {
    // Some plugins print YAML, which kubectl takes too.
    let as_yaml = |_| yaml::parse(&String::from_utf8_lossy(output)).map(|parsed| parsed.value);
    let printed: Value = serde_json::from_slice(output)
        .or_else(as_yaml)
        .unwrap_or_default();
    let version = exec.api_version.as_deref().unwrap_or_default();
    if printed.text("apiVersion") != version
        || !matches!(printed.text("kind"), "" | "ExecCredential")
    {
        return Err(PluginFault::OtherOutput(version.to_owned()));
    }
    Ok(printed["status"].clone())
}

fn key_pair(status: &Value) -> Result<Option<KeyPair>, PluginFault> {
    match (
        status.word("clientCertificateData"),
        status.word("clientKeyData"),
    ) {
        (Some(certificate), Some(key)) => Ok(Some(KeyPair {
            certificate: certificate.into(),
            key: key.into(),
        })),
        (None, None) => Ok(None),
        _ => Err(PluginFault::HalfAPair),
    }
}
