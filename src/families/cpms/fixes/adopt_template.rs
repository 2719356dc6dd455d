//! `adopt-template`: before installation the masters are only manifests, and can follow the template.

use super::{edit_masters, rerun};
use crate::families::cpms::controller::ControlPlane;
use crate::families::cpms::kinds::generated;
use crate::families::mapi::{capi_is_unedited, carry_to_capi};
use crate::model::{Field, Fix, Safety, View, Whole};

pub const ADOPT_TEMPLATE: &str = "adopt-template";

pub fn fix(plane: &ControlPlane) -> Option<Fix> {
    let observed = &plane.pass.observed;
    let mut masters = observed.masters.iter();
    if observed.is_installed != Ok(false) || masters.any(|master| master.view.uid().is_some()) {
        return None;
    }
    let mut patches = edit_masters::follow_template(plane, |_, _| Ok(true));
    let outcome = rerun::outcome(plane, &patches, &[])?;
    // A value that reached the Machine API alone would hide the drift, and change no instance.
    let carried = carry_to_capi(plane.cluster, &patches)?;
    patches.extend(carried.patches);

    let mut description = String::from(if carried.has_capi {
        "Write the template's values into the Machine API and Cluster API masters."
    } else {
        "Write the template's values into the master Machines. The input has no Cluster API \
         manifests: if the installer made any, they need the same values."
    });
    if carried.leaves_some_out {
        description.push_str(
            " Some have no Cluster API counterpart, and will not reach the first instances.",
        );
    }
    let fix = outcome.fix(ADOPT_TEMPLATE, description, patches);
    if only_the_template_was_edited(plane) {
        return Some(fix);
    }
    Some(Fix {
        opt_in: true,
        safety: Safety::Disruptive("it overwrites any edit that was made to the masters"),
        assumes: Some("the template, not the Machines, is what was meant".into()),
        ..fix
    })
}

/// Whether the installer's state file shows an edit to the template, and none to any master.
pub fn only_the_template_was_edited(plane: &ControlPlane) -> bool {
    let is_unedited = |object: View, field: Field<Whole>| {
        let copy = plane.cluster.install.as_ref()?.saved_copy(object)?;
        match (object.get(field), copy.get(field)) {
            (Ok(now), Ok(generated)) => Some(now == generated),
            _ => None,
        }
    };
    let mut masters = plane.pass.observed.masters.iter();
    is_unedited(plane.set, generated::TEMPLATE) == Some(false)
        && masters.all(|master| is_unedited(master.view, generated::PROVIDER_SPEC) == Some(true))
        && capi_is_unedited(plane.cluster)
}
