//! What the models of webhooks share.

use crate::model::{Known, Missing, Write, known};

/// The first refusal that is known. It stands whatever else is unknown.
pub fn first_refusal<T>(answers: impl IntoIterator<Item = Known<Option<T>>>) -> Known<Option<T>> {
    let (refusals, doubts) = known::partition(answers);
    match refusals.into_iter().next() {
        Some(refusal) => Ok(Some(refusal)),
        None => doubts.into_iter().next().map_or(Ok(None), Err),
    }
}

/// A masked value that a write leaves alone was taken once, so it casts no doubt on that write.
/// To show the effects of one that is refused after all is the graver answer.
pub fn despite_stored_masks<T>(write: Write, refusal: Known<Option<T>>) -> Known<Option<T>> {
    let leaves_masks_alone = write.old.is_some() && !write.edits.iter().any(|edit| edit.is_hidden);
    match refusal {
        Err(Missing::Masked(_)) if leaves_masks_alone => Ok(None),
        refusal => refusal,
    }
}
