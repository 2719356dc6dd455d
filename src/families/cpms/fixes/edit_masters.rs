//! `tidy-machines` and `align-machines`: edits of the Machines that say nothing false of their instances.

use super::rerun;
use crate::compare::patch;
use crate::families::common::machine_api::machine;
use crate::families::common::provider_spec::{Platform, Spec, webhook};
use crate::families::cpms::controller::{ControlPlane, Replica};
use crate::model::{Assume, Difference, Fix, Json, Known, Patch, Path};
use serde_json::{Value, json};

pub const TIDY: &str = "tidy-machines";
pub const ALIGN: &str = "align-machines";

/// Chooses the differences at which a master gets the template's value.
type Choice = fn(&Replica, &Difference) -> Known<bool>;

pub fn tidy(plane: &ControlPlane) -> Option<Fix> {
    let patches = follow_template(plane, is_empty_collection);
    let description = "Remove the empty lists and maps that alone make the masters differ.";
    let outcome = rerun::outcome(plane, &patches, &[])?;
    Some(outcome.fix(TIDY, description.into(), patches))
}

pub fn align(plane: &ControlPlane) -> Option<Fix> {
    if follow_template(plane, needs_no_new_instance).is_empty() {
        return None;
    }
    let patches = follow_template(plane, |master, difference| {
        Ok(is_empty_collection(master, difference)? || needs_no_new_instance(master, difference)?)
    });
    let description = "Write the template's values into the Machines, in fields where their \
                       instances need not change.";
    let outcome = rerun::outcome(plane, &patches, &[])?;
    Some(Fix {
        opt_in: true,
        assumes: Some("the instances already are what the template says".into()),
        ..outcome.fix(ALIGN, description.into(), patches)
    })
}

/// A patch for each master that has one of the chosen differences.
pub fn follow_template(plane: &ControlPlane, choice: Choice) -> Vec<Patch> {
    let patches = plane.pass.judged().and_then(|masters| {
        let patches = masters.iter().map(|master| patch_of(master, choice));
        patches.collect::<Known<Vec<Patch>>>()
    });
    let mut patches = patches.or_assume(Vec::new(), "with no patch the rerun fails");
    patches.retain(|patch| !patch.ops.is_empty());
    patches
}

fn patch_of(master: &Replica, choice: Choice) -> Known<Patch> {
    let (root, spec) = (master.view.path_of(machine::PROVIDER_SPEC), master.spec()?);
    let mut chosen = Vec::new();
    for difference in &master.comparison()?.differences {
        if choice(master, difference)? && !webhook::holds_stand_in(&difference.expected) {
            chosen.push(difference);
        }
    }
    Ok(patch::edit(master.view, |copy| {
        for difference in chosen {
            let place = root.join(spec.as_written(&difference.path));
            place.put(copy, difference.expected.clone());
        }
    }))
}

/// An empty struct is no such thing: `spotMarketOptions: {}` asks for a spot instance.
fn is_empty_collection(master: &Replica, difference: &Difference) -> Known<bool> {
    let is_empty = difference.actual == json!([]) || difference.actual == json!({});
    let is_collection = master.spec()?.platform.is_collection(&difference.path);
    Ok(difference.expected.is_null() && is_empty && is_collection)
}

fn needs_no_new_instance(master: &Replica, difference: &Difference) -> Known<bool> {
    let actual = master.spec()?;
    let is_in = |field: &str| difference.path.starts_with(&Path::from(field));
    match actual.platform {
        // Their order means nothing to the cloud.
        Platform::Aws | Platform::Gcp | Platform::OpenStack if is_in("tags") => {
            Ok(sorted_tags(master.expected()?)? == sorted_tags(actual)?)
        }
        // Older masters lack the field, though their instance is in that balancer.
        Platform::Azure if is_in("internalLoadBalancer") => actual.is_empty("internalLoadBalancer"),
        // Older installers wrote a name for each zone, and put every master in the first group.
        Platform::OpenStack if is_in("serverGroupName") => actual.is_empty("serverGroupID"),
        _ => Ok(false),
    }
}

fn sorted_tags(spec: &Spec) -> Known<Vec<String>> {
    let tags = spec.whole("tags")?.items("").iter();
    let mut tags: Vec<String> = tags.map(Value::to_string).collect();
    tags.sort();
    Ok(tags)
}
