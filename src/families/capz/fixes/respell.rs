//! `use-compute-gallery` and `use-shared-gallery`: the same image in another form.

use super::offer::GITOPS;
use crate::compare::patch;
use crate::families::capz::controller::{Image, Pool, PurchasePlan};
use crate::families::capz::kinds::{form, pool};
use crate::model::{Field, Fix, Known, Safety, Text};
use serde_json::{Value, json};

/// Unless this controller loses that form too, or the scale set has a plan to be restored.
pub fn use_compute_gallery(pool: &Pool, image: Image) -> Known<Option<Fix>> {
    if pool.controller.has_old_converter()? {
        return Ok(None);
    }
    if let Some(scale_set) = pool.scale_set.clone()?
        && scale_set.model.has_plan()?
    {
        return Ok(None);
    }
    let respelt = json!({"computeGallery": gallery_fields(image)?});
    Ok(Some(Fix::new(
        "use-compute-gallery",
        Safety::Safe,
        format!("Spell the same image as computeGallery. {GITOPS}"),
        "The request to Azure stays the same, so no VM is replaced.",
        [patch::set(pool.view, pool::IMAGE, respelt)],
    )))
}

/// Only for a pool with no scale set yet, since Azure lets no plan be added to one.
pub fn use_shared_gallery(pool: &Pool, image: Image) -> Known<Option<Fix>> {
    if !image.is_in_private_gallery()? || pool.view.get(pool::PROVIDER_ID)?.is_some() {
        return Ok(None);
    }
    // A manifest has no providerID, even if its scale set exists.
    if let Some(scale_set) = pool.scale_set.clone()?
        && !scale_set.model.has_plan()?
    {
        return Ok(None);
    }
    let plan = image.fields()?.require(form::PLAN)?;
    let mut shared = gallery_fields(image)?;
    for field in PurchasePlan::FIELDS {
        shared[field.pattern()] = plan.require(field)?.into();
    }
    Ok(Some(Fix::new(
        "use-shared-gallery",
        Safety::Safe,
        format!("Spell the image as sharedGallery, whose plan is sent. {GITOPS}"),
        "Azure gets the plan, and the VMs can start. They still never count as up to date.",
        [patch::set(
            pool.view,
            pool::IMAGE,
            json!({"sharedGallery": shared}),
        )],
    )))
}

fn gallery_fields(image: Image) -> Known<Value> {
    use form::{GALLERY, GROUP, NAME, SUBSCRIPTION, VERSION};
    let gallery = image.fields()?;
    let entry = |field: Field<Text>| Ok((field.pattern(), gallery.require(field)?));
    let fields = [GALLERY, NAME, VERSION, SUBSCRIPTION, GROUP];
    fields.into_iter().map(entry).collect()
}
