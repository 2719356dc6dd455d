//! Runs another program of the user's, with a deadline.

use std::process::{Output, Stdio};
use std::time::Duration;
use tokio::process::Command;

/// Why a program gave no output at all.
pub enum Failure {
    NotFound,
    Late,
    Other(std::io::Error),
}

/// Standard output is captured. The other streams are as the caller set them.
pub async fn run(command: &mut Command, deadline: Duration) -> Result<Output, Failure> {
    let child = command.stdout(Stdio::piped()).kill_on_drop(true).spawn();
    let child = child.map_err(|error| {
        if error.kind() == std::io::ErrorKind::NotFound {
            Failure::NotFound
        } else {
            Failure::Other(error)
        }
    })?;
    tokio::time::timeout(deadline, child.wait_with_output())
        .await
        .map_err(|_| Failure::Late)?
        .map_err(Failure::Other)
}
