//! What all of the family's fixes share.

use crate::compare::patch;
use crate::model::{Assume, Fix, Known, Patch, Path, View};
use serde_json::Value;

pub const GITOPS: &str =
    "If GitOps manages the pool, make the change there too, or it will be undone.";

/// A fix that rests on something unknown is not offered.
pub fn offered(fix: Known<Option<Fix>>) -> Option<Fix> {
    fix.or_assume(None, "the finding stands without its fix")
}

/// The patch that writes each value. Null removes one.
pub fn put_all(view: View, values: Vec<(Path, Value)>) -> Patch {
    patch::edit(view, |copy| {
        for (path, value) in values {
            path.put(copy, value);
        }
    })
}
