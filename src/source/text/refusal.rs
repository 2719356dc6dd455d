//! The API server's refusals, which `2>&1` and `curl` save in place of the objects.

use crate::families::catalog;
use crate::model::{Json, Kind};
use serde_json::Value;

/// What the server would not show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refused {
    Kind(Kind),
    /// It does not know the user, and does not say what was asked for.
    Unnamed,
}

/// From a line that kubectl wrote to standard error.
pub fn in_message(line: &str) -> Option<Refused> {
    let line = line.trim();
    if line.starts_with("error: You must be logged in to the server") {
        return Some(Refused::Unnamed);
    }
    let message = line.strip_prefix("Error from server (Forbidden): ")?;
    // If a proxy refuses, there is no message of the server's, and kubectl names its own request.
    if let Some((_, request)) = message.rsplit_once(" (get ") {
        return catalog::by_resource(request.split([' ', ')']).next()?).map(Refused::Kind);
    }
    forbidden(message)
}

/// From a document of the kind `Status`.
pub fn in_status(status: &Value) -> Option<Refused> {
    if status["kind"] != "Status" || !matches!(status["code"].as_u64(), Some(401 | 403)) {
        return None;
    }
    if let Some(plural) = status.word("details.kind") {
        return catalog::by_plural(status.text("details.group"), plural).map(Refused::Kind);
    }
    let message = status.text("message");
    if message.contains(" is forbidden") {
        return forbidden(message);
    }
    Some(Refused::Unnamed)
}

/// `<plural>.<group> ["<name>"] is forbidden: User "<user>" cannot <verb> resource …`
fn forbidden(message: &str) -> Option<Refused> {
    let (subject, why) = message.split_once(" is forbidden")?;
    if let Some((_, after)) = why.split_once(" cannot ")
        && !["list ", "get ", "watch "]
            .iter()
            .any(|verb| after.starts_with(verb))
    {
        return None;
    }
    catalog::by_resource(subject.split(' ').next()?).map(Refused::Kind)
}
