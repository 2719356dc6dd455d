use super::record::Plan;
use super::round_trip::{Form, Image, PLAN_FIELDS, plan_in, private_gallery};
use super::{IMAGE, Pool, churn};
use crate::families::capz::Check;
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{Difference, Finding, Fix, Json, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use serde_json::{Value, json};

pub const RULE: Rule<Check> = Rule {
    id: "capz/plan-missing",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: ["Azure", "spec"],
    strategies: &["restore-plan"],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "The scale set has a plan that the pool does not declare",
        cause: "The plan was dropped from the spec, or the image is a raw `id`, which has no field for one.",
        consequence: "CAPZ's next update leaves the plan out, and is expected to fail.",
        remedy: "Declare the scale set's plan again. A gallery image then never counts as up to date, so the churn is stopped in the same patch.",
    },
};

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    if pool.declared_plan().is_some() || (pool.image.is_none() && pool.object.has(IMAGE)) {
        return Ok(());
    }
    let scale_set = &pool.azure()?;
    let Some(plan) = &scale_set.plan else {
        return Ok(());
    };
    if pool.object.is_masked(IMAGE) {
        return Err("a pool's image is masked, or holds a variable".into());
    }
    let same = pool.image.filter(|_| pool.has_image_of(scale_set));
    let is_quiet = same.is_some_and(|image| image.form != Form::Marketplace);
    let mut finding = Finding::new(
        Severity::error_if(!is_quiet),
        pool.object,
        "The scale set has a plan, but the pool declares none",
    );
    if !is_quiet {
        finding = finding.consequence(
            "CAPZ sees a model change and sends an update without the plan now, which is expected to fail.",
        );
    }
    let difference = Difference {
        path: IMAGE.into(),
        expected: json!({ "plan": plan }),
        actual: pool.object.at(IMAGE).clone(),
    };
    outcome.report(
        finding
            .related([&scale_set.object])
            .differences([difference])
            .fixes(same.and_then(|image| restore_plan(pool, image, plan))),
    );
    Ok(())
}

fn restore_plan(pool: &Pool, image: Image, plan: &Plan) -> Option<Fix> {
    let with = |mut fields: Value, more: Vec<(&str, Value)>| {
        more.into_iter()
            .for_each(|(field, value)| fields[field] = value);
        fields
    };
    let own = image.fields.clone();
    let new = match image.form {
        Form::Marketplace if plan_in(&own).is(plan) => {
            json!({"marketplace": with(own, vec![("thirdPartyImage", true.into())])})
        }
        Form::SharedGallery => {
            json!({"sharedGallery": with(own, PLAN_FIELDS.map(|field| (field, json!(plan)[field].clone())).into())})
        }
        Form::ComputeGallery | Form::Id if pool.controller.sends_gallery_plan() => {
            let gallery = if image.form == Form::Id {
                private_gallery(own.text(""))?
            } else {
                own
            };
            json!({"computeGallery": with(gallery, vec![("plan", json!(plan))])})
        }
        _ => return None,
    };
    let turns_lossy = image.form != Form::Marketplace;
    let patch = patch::edit(pool.object, |object| {
        Path::from(IMAGE).set(object, new);
        if turns_lossy {
            churn::stop_churn(object);
        }
    });
    let effect = match turns_lossy {
        true => {
            "CAPZ's updates carry the plan again. Its machines then never count as up to date, but the strategy keeps them from being replaced."
        }
        false => "CAPZ's updates carry the plan again, and it sees no model change.",
    };
    Some(Fix::new(
        "restore-plan",
        format!("Declare the scale set's plan. {}", churn::GITOPS),
        effect,
        [patch],
    ))
}
