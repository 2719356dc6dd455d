//! Fields of which only the presence matters.

use crate::model::{Field, Known, Missing, View};

/// Like [`View::has`], but a mask in the field's own place shows that it has some value.
pub fn is_set<T>(view: View, field: Field<T>) -> Known<bool> {
    match view.has(field) {
        Err(Missing::Masked(place)) if place.path == view.path_of(field) => Ok(true),
        answer => answer,
    }
}
