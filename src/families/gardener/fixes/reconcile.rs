//! `reconcile`: has the extension write an Infrastructure's state anew.

use crate::compare::patch;
use crate::families::gardener::controller::annotation;
use crate::families::gardener::kinds::progress;
use crate::families::gardener::shoot::{Shoot, is_being_restored};
use crate::model::{Assume, Fix, Safety, View, known};

pub const STRATEGY: &str = "reconcile";

pub fn fix(shoot: &Shoot, object: View) -> Option<Fix> {
    let is_unsafe = known::any([
        is_being_restored(object),
        object.is(progress::OPERATION, "migrate"),
        object.is(progress::LAST_TYPE, "Migrate"),
        shoot.is_migrating(),
        // The reconcile would do the very damage that is to be avoided.
        annotation::is_faulty(shoot, object),
    ]);
    if is_unsafe.or_assume(true, "the finding stays, with no patch") {
        return None;
    }
    Some(Fix {
        mitigates: true,
        lasting: Some("a reconcile that has run cannot be taken back"),
        ..Fix::new(
            STRATEGY,
            Safety::Safe,
            "Ask the extension to reconcile the Infrastructure.",
            "The extension reconciles the Infrastructure and writes its state anew. The finding \
             stays until it has run.",
            [patch::set(object, progress::OPERATION, "reconcile")],
        )
    })
}
