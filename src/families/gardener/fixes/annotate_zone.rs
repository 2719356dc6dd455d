//! `annotate-zone`: makes an Infrastructure's annotation name the old subnet's zone.

use crate::compare::patch;
use crate::families::gardener::controller::layout::Answer;
use crate::families::gardener::kinds::{infrastructure, progress};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Assume, Fix, Safety, View};

pub const STRATEGY: &str = "annotate-zone";

pub fn fix(shoot: &Shoot, object: View, answer: Answer) -> Fix {
    let description = match answer {
        Answer::Zone(zone) => {
            format!("Annotate the Infrastructure with zone {zone}, which has the old subnet.")
        }
        Answer::NoOldSubnet => "Remove the annotation: there is no old subnet.".to_owned(),
    };
    let mut effect = "The next reconcile or restore keeps the subnets that are in use.".to_owned();
    let has_failed = shoot
        .object()
        .and_then(|own| own.is(progress::LAST_STATE, "Failed"));
    if has_failed.or_assume(false, "it only adds advice") {
        effect += " The Shoot has Failed, so annotate it with gardener.cloud/operation=retry \
                   afterwards.";
    }
    let patch = patch::set(object, infrastructure::ZONE, answer.zone());
    Fix::new(STRATEGY, Safety::Safe, description, effect, [patch])
}
