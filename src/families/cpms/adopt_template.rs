//! Before installation the masters are only manifests, so they can be made to follow the template.

use super::adopt_machines::satisfies_operator;
use super::analysis::{ControlPlane, Master};
use crate::families::legacy::compare::patch;
use crate::families::legacy::compare::typed::as_written;
use crate::families::legacy::model::{Fix, Json, Obj, Patch, Path};
use crate::families::legacy_openshift::SPEC;
use crate::families::mapi::{capi_is_unedited, carry_to_capi};

pub fn adopt_template(plane: &ControlPlane) -> Option<Fix> {
    if plane.installed
        || plane
            .masters
            .iter()
            .any(|master| master.object.uid.is_some())
    {
        return None;
    }
    let mut patches: Vec<Patch> = plane.masters.iter().map(follow_template).collect();
    if !satisfies_operator(plane, &patches) {
        return None;
    }
    // A value that reached the Machine API alone would hide the drift, and change no instance.
    let carried = carry_to_capi(plane.cluster, &patches)?;
    patches.extend(carried.patches);

    let mut description = String::from(match !carried.has_capi {
        true => {
            "Write the template's values into the master Machines. The input has no Cluster API manifests: if the installer made any, they need the same values."
        }
        false => "Write the template's values into the Machine API and Cluster API masters.",
    });
    if carried.leaves_some_out {
        description.push_str(
            " Some have no Cluster API counterpart, and will not reach the first instances.",
        );
    }
    let fix = Fix::new(
        "adopt-template",
        description,
        "The masters are built as the template says, and the operator replaces none.",
        patches,
    );
    Some(match only_the_template_was_edited(plane) {
        true => fix,
        false => Fix {
            opt_in: true,
            disruptive: true,
            assumes: Some("the template, not the Machines, is what was meant".into()),
            ..fix
        },
    })
}

fn follow_template(master: &Master) -> Patch {
    patch::edit(&master.object, |machine| {
        for difference in &master.verdict.differences {
            Path::from(SPEC)
                .join(as_written(&difference.path, &master.written))
                .put(machine, difference.expected.clone());
        }
    })
}

/// Whether the installer's state file shows an edit to the template, and none to any master on either side.
pub fn only_the_template_was_edited(plane: &ControlPlane) -> bool {
    let Some(install) = &plane.cluster.install else {
        return false;
    };
    let same = |object: &Obj, path: &str| {
        install
            .state_copy(object)
            .map(|copy| copy.at(path) == object.at(path))
    };
    same(&plane.set, "spec.template") == Some(false)
        && plane
            .masters
            .iter()
            .all(|master| same(&master.object, SPEC) == Some(true))
        && capi_is_unedited(plane.cluster)
}
