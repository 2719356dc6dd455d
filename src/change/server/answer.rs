//! What a cluster says to a dry run.

use crate::change::refusal::Refusal;
use serde_json::Value;

/// The result of trying one operation.
pub enum Answer {
    /// The object as the server would store it.
    Taken(Value),
    Refused(Refusal),
    /// It has to be merged locally.
    Untried(Untried),
    /// The server gave no verdict. That is a problem, unless a local merge finds the fault.
    Failed(String),
}

/// Why a dry run tells nothing of an operation.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Untried {
    #[error("you may not make this write, even as a dry run")]
    NoRights,
    #[error("the server's dry run sees one edit of an object at a time")]
    SecondEdit,
    #[error("it needs a namespace or a CRD that the same change creates")]
    NeedsAnother,
    #[error("it holds values that are filled in later")]
    Placeholders,
    #[error("the server takes a new {0} only through a subresource")]
    Bound(&'static str),
}
