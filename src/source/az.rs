//! `--az`: asks the user's own Azure CLI for Azure's side.

use super::{azure, process};
use crate::model::{Json, Problem, World};
use futures_util::{StreamExt, stream};
use serde_json::Value;
use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Duration;

const PROGRAM: &str = if cfg!(windows) { "az.cmd" } else { "az" };
const SIDE_BY_SIDE: usize = 4;

enum Failure {
    /// The next command would fare no better.
    OfAz(String),
    OfCommand(String),
}

/// Each command is a list of arguments. No shell sees them.
pub async fn add_records(world: &mut World, commands: BTreeSet<Vec<String>>, deadline: Duration) {
    let mut replies = stream::iter(&commands)
        .map(|arguments| ask(arguments, deadline))
        .buffered(SIDE_BY_SIDE);
    while let Some(reply) = replies.next().await {
        match reply {
            Ok(reply) => {
                let resources = if reply.is_array() {
                    reply.items("")
                } else {
                    azure::page(&reply).0
                };
                world.add_external(
                    resources
                        .iter()
                        .filter_map(|resource| azure::record(resource, None)),
                );
            }
            Err(Failure::OfCommand(message)) => world.problems.push(Problem::new(message)),
            Err(Failure::OfAz(message)) => return world.problems.push(Problem::new(message)),
        }
    }
}

async fn ask(arguments: &[String], deadline: Duration) -> Result<Value, Failure> {
    let shown = format!("az {}", arguments.join(" "));
    let mut command = tokio::process::Command::new(PROGRAM);
    let output = process::run(command.args(arguments).stdin(Stdio::null()).stderr(Stdio::piped()), deadline).await.map_err(|failure| {
        Failure::OfAz(match failure {
            process::Failure::NotFound => "--az: az was not found on PATH. Install the Azure CLI, or run it elsewhere and give its output with -f".into(),
            process::Failure::Late => format!("`{shown}` timed out: no answer in {} s (raise --request-timeout)", deadline.as_secs()),
            process::Failure::Other(error) => format!("--az: az could not be started: {error}"),
        })
    })?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        serde_json::from_slice(&output.stdout)
            .map_err(|_| Failure::OfCommand(format!("`{shown}` did not print JSON")))
    } else if complaint.contains("az login") || complaint.contains("AADSTS") {
        Err(Failure::OfAz(
            "--az: az is not logged in, or its login has expired. Run `az login`".into(),
        ))
    } else {
        let line = complaint
            .lines()
            .find(|line| line.starts_with("ERROR"))
            .or(complaint.lines().next())
            .unwrap_or_default();
        Err(Failure::OfCommand(format!(
            "`{shown}` failed: {}",
            line.chars().take(300).collect::<String>()
        )))
    }
}
