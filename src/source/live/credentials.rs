//! Exec credential plugins. They are run here, once, because the client would run them three times with no deadline,
//! and would put what they print into its errors.

use crate::model::Json;
use crate::source::process::{self, Failure};
use base64::prelude::*;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use serde_json::{Value, json};
use std::io::IsTerminal;
use std::process::Stdio;
use std::time::Duration;

/// Time for a person to log in.
const INTERACTIVE_DEADLINE: Duration = Duration::from_secs(300);

/// Held by the plugin that may use the terminal.
static TERMINAL: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

/// Replaces the user's plugin by the credential that it gives.
pub async fn resolve(user: &mut AuthInfo, deadline: Duration) -> Result<(), String> {
    let Some(exec) = user
        .exec
        .take()
        .filter(|_| user.token.is_none() && user.token_file.is_none())
    else {
        return Ok(());
    };
    let name = exec.command.clone().unwrap_or_default();
    let credential = run(&exec, &name, deadline)
        .await
        .map_err(|why| format!("the credential plugin {name} {why}"))?;
    let status = &credential["status"];
    user.token = status.word("token").map(|token| token.to_owned().into());
    if let Some((certificate, key)) = status
        .word("clientCertificateData")
        .zip(status.word("clientKeyData"))
    {
        user.client_certificate_data = Some(BASE64_STANDARD.encode(format!("{certificate}\n")));
        user.client_key_data = Some(BASE64_STANDARD.encode(format!("{key}\n")).into());
    } else if user.token.is_none() {
        return Err(format!(
            "the credential plugin {name} gave neither a token nor a certificate"
        ));
    }
    Ok(())
}

async fn run(exec: &ExecConfig, name: &str, deadline: Duration) -> Result<Value, String> {
    let may_prompt = exec.interactive_mode != Some(ExecInteractiveMode::Never);
    let interactive = may_prompt && std::io::stdin().is_terminal();
    if exec.interactive_mode == Some(ExecInteractiveMode::Always) && !interactive {
        return Err("needs a terminal, and standard input is none".into());
    }
    let mut spec = json!({ "interactive": interactive });
    if exec.provide_cluster_info {
        spec["cluster"] = json!(exec.cluster);
    }
    let mut command = tokio::process::Command::new(name);
    command
        .args(exec.args.iter().flatten())
        .stdin(if interactive {
            Stdio::inherit()
        } else {
            Stdio::null()
        });
    command.envs(
        exec.env
            .iter()
            .flatten()
            .filter_map(|variable| variable.get("name").zip(variable.get("value"))),
    );
    command.env(
        "KUBERNETES_EXEC_INFO",
        json!({"apiVersion": exec.api_version, "kind": "ExecCredential", "spec": spec}).to_string(),
    );

    let _turn = if may_prompt {
        Some(TERMINAL.lock().await)
    } else {
        None
    };
    let deadline = if interactive {
        INTERACTIVE_DEADLINE.max(deadline)
    } else {
        deadline
    };
    let output = process::run(&mut command, deadline)
        .await
        .map_err(|failure| match failure {
            Failure::NotFound => {
                format!(
                    "was not found. {}",
                    exec.install_hint
                        .as_deref()
                        .unwrap_or("Install it, or mend the kubeconfig")
                )
            }
            Failure::Late => format!(
                "gave no answer in {} s (raise --request-timeout)",
                deadline.as_secs()
            ),
            Failure::Other(error) => format!("could not be started: {error}"),
        })?;
    if !output.status.success() {
        return Err(format!("failed ({})", output.status));
    }
    // Some plugins print YAML, which kubectl takes too.
    let text = String::from_utf8_lossy(&output.stdout);
    crate::source::text::yaml::parse(&text)
        .map(|parsed| parsed.value)
        .map_err(|_| "did not print an ExecCredential".into())
}
