use super::record::Record;
use super::round_trip::{Form, Image, PLAN_FIELDS};
use super::{IMAGE, Pool, churn};
use crate::families::capz::Check;
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{Difference, Finding, Fix, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use serde_json::json;

pub const RULE: Rule<Check> = Rule {
    id: "capz/plan-drift",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: ["Azure", "spec"],
    strategies: &["adopt-azure-plan"],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "The plan in Azure is not the one that the pool declares",
        cause: "The plan was edited after the scale set was made, or was never sent. CAPZ does not compare plans, but every update carries the declared one.",
        consequence: "Azure lets no plan be added or changed, so the next scale-out or replacement fails.",
        remedy: "If the image is the same, declare Azure's plan. Otherwise revert the edit, or make a new pool.",
    },
};

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    let Some((image, declared)) = pool.image.zip(pool.declared_plan()) else {
        return Ok(());
    };
    let scale_set = &pool.azure()?;
    if pool.object.is_masked(IMAGE) {
        return Err("a pool's image is masked, or holds a variable".into());
    }
    let form = Path::from(IMAGE).key(image.form.key());
    let path = if image.form == Form::ComputeGallery {
        form.key("plan")
    } else {
        form
    };
    let difference = |record: &Record| Difference {
        path: path.clone(),
        expected: json!(record.plan),
        actual: json!(declared),
    };

    if !scale_set
        .plan
        .as_ref()
        .is_some_and(|plan| plan.is(&declared))
    {
        let summary = if scale_set.plan.is_some() {
            "The scale set has another plan than the pool declares"
        } else {
            "The scale set has no plan, but the pool declares one"
        };
        let finding = Finding::new(
            Severity::error_if(!pool.plan_is_not_sent()),
            pool.object,
            summary,
        )
        .related([&scale_set.object]);
        outcome.report(
            finding
                .differences([difference(scale_set)])
                .fixes(adopt_azure_plan(pool, image, scale_set, &path)),
        );
        return Ok(());
    }
    let has_other_plan = |instance: &Record| {
        pool.has_image_of(instance)
            && instance
                .plan
                .as_ref()
                .is_some_and(|plan| !plan.is(&declared))
    };
    let odd: Vec<_> = pool
        .instances
        .iter()
        .filter(|instance| has_other_plan(instance))
        .collect();
    if let Some(first) = odd.first() {
        let finding = Finding::new(
            Severity::Warning,
            pool.object,
            "An instance has another plan than the pool declares",
        )
        .differences([difference(first)]);
        let finding = finding
            .consequence("That VM is billed under another plan.")
            .remedy("Delete its AzureMachinePoolMachine, so that it is replaced.");
        outcome.report(odd.iter().fold(finding, |finding, instance| {
            finding.related([&instance.object])
        }));
    }
    Ok(())
}

fn adopt_azure_plan(pool: &Pool, image: Image, scale_set: &Record, path: &Path) -> Option<Fix> {
    // A plan is dropped only where a VM has been seen to boot without it.
    let is_safe = pool.has_image_of(scale_set)
        && if scale_set.plan.is_some() {
            image.is_gallery()
        } else {
            pool.boots()
        };
    let plan = json!(scale_set.plan);
    let patch = patch::edit(pool.object, |object| match image.form {
        Form::SharedGallery => PLAN_FIELDS
            .iter()
            .for_each(|field| path.key(field).put(object, plan[field].clone())),
        Form::Marketplace => path.key("thirdPartyImage").set(object, false),
        _ => path.put(object, plan.clone()),
    });
    let description = format!(
        "Declare the plan that the scale set has, or none if it has none. {}",
        churn::GITOPS
    );
    is_safe.then(|| Fix {
        assumes: Some("the scale set's plan, not the pool's, is what was meant".into()),
        ..Fix::new(
            "adopt-azure-plan",
            description,
            "Azure accepts CAPZ's updates again.",
            [patch],
        )
    })
}
