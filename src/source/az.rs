//! `--az`: asks the user's own Azure CLI for Azure's side.

use super::text::decode;
use super::{azure, process};
use crate::families::capz::az::AzRequest;
use crate::model::{Object, Problem, World};
use futures_util::{StreamExt, stream};
use serde_json::Value;
use std::collections::BTreeSet;
use std::process::{Output, Stdio};
use std::time::Duration;

const PROGRAM: &str = if cfg!(windows) { "az.cmd" } else { "az" };
const SIDE_BY_SIDE: usize = 4;
/// The exit status of `az` for a resource or a group that does not exist.
const NOT_FOUND: i32 = 3;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(
        "az was not found on PATH. Install the Azure CLI, or run it elsewhere and give its \
         output with -f"
    )]
    NotInstalled,
    #[error("az could not be started: {0}")]
    NotStarted(std::io::Error),
    #[error("`{command}` timed out: no answer in {seconds} s (raise --request-timeout)")]
    Late { command: String, seconds: u64 },
    #[error("az is not logged in, or its login has expired. Run `az login`")]
    NotLoggedIn,
    #[error(
        "the login of az has no subscription {0}. Check `az account list`, and log in to the \
         tenant that holds it"
    )]
    NoSubscription(String),
    #[error(
        "Azure has no scale set {name} in the resource group {group}. It was deleted, or the \
         pool's spec.providerID is wrong"
    )]
    NoScaleSet { name: String, group: String },
    #[error("the login of az may not read the resource group {0}. It needs the Reader role there")]
    Forbidden(String),
    #[error("`{0}` did not print JSON")]
    NotJson(String),
    #[error("`{command}` failed: {error}")]
    Other { command: String, error: String },
}

impl Failure {
    /// The next command would fare no better.
    fn is_of_az(&self) -> bool {
        use Failure::{Late, NotInstalled, NotLoggedIn, NotStarted};
        matches!(
            self,
            NotInstalled | NotStarted(_) | Late { .. } | NotLoggedIn
        )
    }

    /// `az` gives most failures the status 1, so only its error line tells them apart.
    fn of(request: &AzRequest, output: &Output) -> Failure {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let error = complaint.lines().find(|line| line.starts_with("ERROR"));
        let error = error.or(complaint.lines().next()).unwrap_or_default();
        let address = request.address.clone();
        if error.starts_with("ERROR: Subscription '") || error.contains("(SubscriptionNotFound)") {
            return Failure::NoSubscription(address.subscription);
        }
        if output.status.code() == Some(NOT_FOUND) {
            return Failure::NoScaleSet {
                name: address.name,
                group: address.group,
            };
        }
        if error.contains("(AuthorizationFailed)") {
            return Failure::Forbidden(address.group);
        }
        if complaint.contains("az login") || complaint.contains("AADSTS") {
            return Failure::NotLoggedIn;
        }
        Failure::Other {
            command: request.command(),
            error: error.chars().take(300).collect(),
        }
    }
}

/// Runs each command once, and reports each failure once. No shell sees the arguments.
pub async fn add_records(world: &mut World, mut requests: Vec<AzRequest>, deadline: Duration) {
    let mut commands = BTreeSet::new();
    requests.retain(|request| commands.insert(request.command()));
    let mut replies = stream::iter(&requests)
        .map(|request| ask(request, deadline))
        .buffered(SIDE_BY_SIDE);
    while let Some(reply) = replies.next().await {
        let failure = match reply {
            Ok(resources) => {
                world.add_external(resources);
                continue;
            }
            Err(failure) => failure,
        };
        let problem = Problem::new(format!("--az: {failure}"));
        if !world.problems.contains(&problem) {
            world.problems.push(problem);
        }
        if failure.is_of_az() {
            return;
        }
    }
}

async fn ask(request: &AzRequest, deadline: Duration) -> Result<Vec<Object>, Failure> {
    let mut command = tokio::process::Command::new(PROGRAM);
    command.args(request.arguments());
    command.stdin(Stdio::null()).stderr(Stdio::piped());
    let finished = process::run(&mut command, deadline).await;
    let output = finished.map_err(|failure| match failure {
        process::Failure::NotFound => Failure::NotInstalled,
        process::Failure::Late => Failure::Late {
            command: request.command(),
            seconds: deadline.as_secs(),
        },
        process::Failure::Other(error) => Failure::NotStarted(error),
    })?;
    if !output.status.success() {
        return Err(Failure::of(request, &output));
    }
    // On Windows, `az` prints in the console's code page.
    let text = decode::to_text(&output.stdout).unwrap_or_default();
    let reply: Value =
        serde_json::from_str(&text).map_err(|_| Failure::NotJson(request.command()))?;
    let resources = azure::page(&reply).0.iter();
    Ok(resources
        .filter_map(|resource| azure::record(resource, None))
        .collect())
}
