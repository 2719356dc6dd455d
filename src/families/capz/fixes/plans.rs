//! `adopt-azure-plan` and `restore-plan`: declare the plan that the scale set has.

use super::offer::{GITOPS, put_all};
use super::strategy::calm_strategy;
use crate::families::capz::controller::{Form, Image, Pool, PurchasePlan, private_gallery};
use crate::families::capz::kinds::{form, image};
use crate::model::{Fix, Known, Path, Safety};
use serde_json::{Value, json};

pub fn adopt_azure_plan(pool: &Pool, image: Image) -> Known<Option<Fix>> {
    let model = pool.model()?;
    if !pool.has_image_of(model)? {
        return Ok(None);
    }
    let (plan, description) = match model.plan()? {
        Some(plan) if image.is_gallery() => {
            (plan.to_json()?, "Declare the plan that the scale set has.")
        }
        // A plan is dropped only where a VM has been seen to boot without it.
        None if pool.boots()? => (Value::Null, "Declare no plan, as the scale set has none."),
        _ => return Ok(None),
    };
    let patch = put_all(pool.view, plan_values(image, &plan));
    let fix = Fix::new(
        "adopt-azure-plan",
        Safety::Safe,
        format!("{description} {GITOPS}"),
        "Azure accepts CAPZ's updates again.",
        [patch],
    );
    Ok(Some(Fix {
        assumes: Some("the scale set's plan, not the pool's, is what was meant".into()),
        ..fix
    }))
}

pub fn restore_plan(pool: &Pool, plan: PurchasePlan) -> Known<Option<Fix>> {
    let Some(image) = pool.image()? else {
        return Ok(None);
    };
    if !pool.has_image_of(pool.model()?)? || !can_declare(pool, image, plan)? {
        return Ok(None);
    }
    let (mut values, effect) = if image.form == Form::Marketplace {
        let effect = "CAPZ's updates carry the plan again, and it sees no change of the model.";
        (Vec::new(), effect)
    } else {
        let effect = "CAPZ's updates carry the plan again. The machines then never count as up \
                      to date, but the strategy keeps them from being replaced.";
        (calm_strategy(pool)?, effect)
    };
    let plan = plan.to_json()?;
    if image.form == Form::Id {
        let Some(mut gallery) = private_gallery(image.view.require(image::ID)?) else {
            return Ok(None);
        };
        gallery[form::PLAN.pattern()] = plan;
        values.push((image.view.path(), json!({"computeGallery": gallery})));
    } else {
        values.extend(plan_values(image, &plan));
    }
    let patch = put_all(pool.view, values);
    let description = format!("Declare the scale set's plan. {GITOPS}");
    Ok(Some(Fix::new(
        "restore-plan",
        Safety::Safe,
        description,
        effect,
        [patch],
    )))
}

fn can_declare(pool: &Pool, image: Image, plan: PurchasePlan) -> Known<bool> {
    match image.form {
        Form::Marketplace => PurchasePlan(image.fields()?).is(plan),
        Form::SharedGallery => Ok(true),
        Form::ComputeGallery | Form::Id => pool.controller.sends_gallery_plan(),
    }
}

/// What declares the plan in the image's own form. Null declares none.
fn plan_values(image: Image, plan: &Value) -> Vec<(Path, Value)> {
    let at = |key: &str| image.path().key(key);
    match image.form {
        Form::Marketplace => vec![(at(form::THIRD_PARTY.pattern()), (!plan.is_null()).into())],
        Form::SharedGallery => {
            let keys = PurchasePlan::FIELDS.map(|field| field.pattern());
            keys.map(|key| (at(key), plan[key].clone())).into()
        }
        Form::ComputeGallery | Form::Id => vec![(image.plan_path(), plan.clone())],
    }
}
