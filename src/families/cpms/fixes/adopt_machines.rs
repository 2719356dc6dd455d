//! `adopt-machines`: makes the template say what the masters are.

use super::rerun;
use crate::compare::patch;
use crate::compare::typed::as_written;
use crate::families::common::machine_api::set;
use crate::families::common::provider_spec::Spec;
use crate::families::cpms::controller::{ControlPlane, Domain, Template};
use crate::model::{Assume, Fix, Known, Partial, Patch};

pub const ADOPT_MACHINES: &str = "adopt-machines";

/// With the least change to the failure domains that works.
pub fn fix(plane: &ControlPlane) -> Option<Fix> {
    first_that_works(plane).or_assume(None, "a fix that rests on a guess is not offered")
}

fn first_that_works(plane: &ControlPlane) -> Known<Option<Fix>> {
    let template = plane.pass.usable_template()?;
    let listed = template.list()?;
    if let Some(fix) = attempt(plane, template, None)? {
        return Ok(Some(fix));
    }
    let masters = plane.pass.judged()?.iter();
    let held = masters.map(|master| template.domains.extract(master.spec()?));
    let held = held.collect::<Known<_>>().map(Some);
    let held = held.or_assume(None, "the next attempt needs no domains");
    if let Some(list) = held.and_then(|held| template.domains.list_of(held))
        && let Some(fix) = attempt(plane, template, Some(&list))?
    {
        return Ok(Some(fix));
    }
    if listed.is_empty() {
        return Ok(None);
    }
    attempt(plane, template, Some(&[]))
}

/// With no `new_list` the failure domains stay as they are.
fn attempt(
    plane: &ControlPlane,
    template: &Template,
    new_list: Option<&[Domain]>,
) -> Known<Option<Fix>> {
    let Some(patch) = rewrite(plane, template, new_list)? else {
        return Ok(None);
    };
    let patches = vec![patch];
    let moved = new_list.map_or_else(Vec::new, |_| template.domains.fields());
    let Some(outcome) = rerun::outcome(plane, &patches, &moved) else {
        return Ok(None);
    };
    let mut description = String::from("Write the masters' values into the template.");
    if let Some(new) = new_list {
        description.push_str(&list_change(template.list()?, new));
    }
    if !plane.is_active() {
        description.push_str(" The set is Inactive, so its generator may overwrite this.");
    }
    if plane.pass.observed.is_installed == Ok(false) {
        description.push_str(
            " Whether the instances get these values depends on the Cluster API manifests.",
        );
    }
    Ok(Some(Fix {
        assumes: Some("the Machines, not the template, are what was meant".into()),
        trusts: &["mapi/capi-manifest-drift", "mapi/instance-mismatch"],
        ..outcome.fix(ADOPT_MACHINES, description, patches)
    }))
}

fn list_change(old: &[Domain], new: &[Domain]) -> String {
    if new.is_empty() {
        return " The failure domains are removed: placement is now fixed in the template.".into();
    }
    let mut note = String::new();
    for (verb, among, without) in [("added", new, old), ("dropped", old, new)] {
        let only_there = among.iter().filter(|domain| !without.contains(domain));
        let names: Vec<String> = only_there.map(Domain::to_string).collect();
        if !names.is_empty() {
            note.push_str(&format!(" Failure domains {verb}: {}.", names.join(", ")));
        }
    }
    note
}

/// The patch that turns the template into the first master's spec, where the two differ once decoded.
fn rewrite(
    plane: &ControlPlane,
    template: &Template,
    new_list: Option<&[Domain]>,
) -> Known<Option<Patch>> {
    let Some(first) = plane.pass.judged()?.first() else {
        return Ok(None);
    };
    let (old, model) = (&template.spec, first.spec()?);
    let mut kept = [old.written.unknown_paths(), model.written.unknown_paths()].concat();
    if plane.pass.ignores_boot_image() != Ok(false) {
        let in_both = old.boot_image().into_iter().zip(model.boot_image());
        kept.extend(in_both.map(|(place, _)| place));
    }
    let mut value = model.written.value.clone();
    for place in &kept {
        let as_it_was = old.as_written(place).read(&old.written.value).clone();
        as_written(place, &value).put(&mut value, as_it_was);
    }
    let list = new_list.map_or_else(|| template.list(), Ok)?;
    template.domains.clear(list, &mut value);
    let unknown = old.written.unknown.clone();
    let Ok(new) = Spec::decode(old.platform, Partial { value, unknown }) else {
        return Ok(None);
    };

    let root = plane.set.path_of(set::PROVIDER_SPEC);
    Ok(Some(patch::edit(plane.set, |copy| {
        for difference in old.platform.differences(&old.value, &new.value) {
            if old.at(&difference.path).is_err() {
                continue;
            }
            let target = root.join(old.as_written(&difference.path));
            match new.as_written(&difference.path).get(&new.written.value) {
                Some(value) => target.set(copy, value.clone()),
                None => drop(target.remove(copy)),
            }
        }
        if let Some(list) = new_list {
            let place = plane.set.path_of(set::FAILURE_DOMAINS);
            place.put(copy, template.domains.written(list));
        }
    })))
}
