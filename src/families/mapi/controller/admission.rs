//! The writes that the MachineSet webhook turns down, and the schemas' rules that an outline
//! cannot say.

use super::stamp::{facts_for, template_label};
use crate::compare::selector;
use crate::families::common::admission::{despite_stored_masks, first_refusal};
use crate::families::common::machine_api::{
    CONTROL_PLANE_MACHINE_SET, INFRASTRUCTURE, MACHINE_SET, set,
};
use crate::families::common::provider_spec::{Spec, webhook};
use crate::families::mapi::kinds::{affinity, machine_set, topology};
use crate::model::{Known, Write, known};

type Check = fn(Write) -> Known<Option<String>>;

/// The first reason that is known to hold.
pub fn refusal(write: Write) -> Known<Option<String>> {
    let checks: &[Check] = match write.new.kind() {
        kind if kind == MACHINE_SET => &[changed_selector, unselected_template, bad_template],
        kind if kind == CONTROL_PLANE_MACHINE_SET => &[deactivation],
        kind if kind == INFRASTRUCTURE => &[misfit_affinity],
        _ => &[],
    };
    let answers = checks.iter().map(|check| check(write));
    despite_stored_masks(write, first_refusal(answers))
}

fn changed_selector(write: Write) -> Known<Option<String>> {
    let place = write.new.path_of(machine_set::SELECTOR);
    // A value that is written over a mask may be the one that was there.
    let mut known_edits = write.edits.iter().filter(|edit| !edit.is_hidden);
    let is_changed = known_edits.any(|edit| edit.path.overlaps(&place));
    Ok(is_changed.then(|| "spec.selector cannot be changed".into()))
}

fn unselected_template(write: Write) -> Known<Option<String>> {
    let wanted = write.new.get(machine_set::SELECTOR)?;
    if selector::Selector::of(wanted).picks_labels(|key| template_label(write.new, key))? {
        return Ok(None);
    }
    Ok(Some(
        "spec.template.metadata.labels do not match spec.selector".into(),
    ))
}

/// Only a new set's template gets the Machine webhook's defaults.
fn bad_template(write: Write) -> Known<Option<String>> {
    let refused = |why: String| Some(format!("the template's provider spec {why}"));
    let mut spec = Spec::read(write.new, machine_set::PROVIDER_SPEC)?;
    if write.old.is_none() {
        spec = spec.and_then(|spec| webhook::created(&spec, &facts_for(write.cluster, write.new)));
    }
    let spec = match spec {
        Ok(spec) => spec,
        Err(error) => return Ok(refused(error.to_string())),
    };
    let mut refusal = webhook::refusal(&spec)?;
    if refusal.is_none() && write.old.is_some() {
        refusal = webhook::lacks_a_default(&spec)?;
    }
    Ok(refusal.and_then(|refusal| refused(format!("is not valid: {refusal}"))))
}

fn deactivation(write: Write) -> Known<Option<String>> {
    let was_active = write
        .old
        .map_or(Ok(false), |old| old.is(set::STATE, "Active"));
    let is_inactive = known::not(write.new.is(set::STATE, "Active"));
    let is_refused = known::all([was_active, is_inactive])?;
    Ok(is_refused.then(|| "spec.state cannot be changed once it is Active".into()))
}

/// A vSphere zone lies one level below its region.
fn misfit_affinity(write: Write) -> Known<Option<String>> {
    for domain in write.new.each(topology::VSPHERE_DOMAINS)? {
        let region = match domain.get(affinity::ZONE)? {
            Some("HostGroup") => "ComputeCluster",
            Some("ComputeCluster") => "Datacenter",
            _ => continue,
        };
        if !domain.is(affinity::REGION, region)? {
            let place = domain.path_of(affinity::REGION);
            return Ok(Some(format!(
                "{place} must be {region}, to fit the zoneAffinity"
            )));
        }
    }
    Ok(None)
}
