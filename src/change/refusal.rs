//! Why a write is turned down.

use crate::model::printable::some_of;

const MOST_NAMED: usize = 5;

/// What kubectl, the API server or a webhook would say.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("its metadata.{0} is not the object's: the object has changed since it was copied")]
    Stale(&'static str),
    #[error("a patch cannot change {0}")]
    Renamed(&'static str),
    #[error("the CRD has no field {}", some_of(.0, MOST_NAMED))]
    UnknownKeys(Vec<String>),
    #[error("{}", some_of(.0, MOST_NAMED))]
    Invalid(Vec<String>),
    #[error(
        "it conflicts with another manager: {}. --force-conflicts takes the fields over",
        some_of(.0, MOST_NAMED)
    )]
    Conflicts(Vec<String>),
    #[error("a server-side apply takes no metadata.managedFields")]
    ManagedFields,
    #[error("step {step} of the patch fails at {pointer}: {cause}")]
    PatchFailed {
        step: usize,
        pointer: String,
        cause: String,
    },
    #[error("a custom resource takes no strategic merge patch: set patchType to merge or json")]
    Strategic,
    #[error("it does not exist, since its manifest is refused")]
    NeverCreated,
    #[error("the cluster does not serve {0}")]
    NotServed(String),
    #[error("{0}")]
    Admission(String),
    #[error("the server refuses it: {0}")]
    Server(String),
}

/// The items as text.
pub fn worded(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
