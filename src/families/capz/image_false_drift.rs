use super::round_trip::gallery_fields;
use super::{IMAGE, Pool, churn};
use crate::families::capz::Check;
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{Fix, Path};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use serde_json::{Value, json};

pub const RULE: Rule<Check> = Rule {
    id: "capz/image-false-drift",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: ["read back", "spec"],
    strategies: &["use-compute-gallery", "stop-churn", "pause"],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "An image is spelt in a way that never counts as up to date",
        cause: "CAPZ reads a `sharedGallery` image back as `computeGallery`. Before v1.7.5, and in v1.8.0 to v1.8.2, `id` and `computeGallery` never compare equal either.",
        consequence: "With maxUnavailable of 1 or more, healthy nodes are drained and deleted without end.",
        remedy: "Spell the image as `computeGallery`, which replaces no VM. On an old controller, or if the scale set has a plan, stop the churn instead and upgrade.",
    },
};

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    let Some(image) = pool
        .image
        .filter(|image| image.declared_plan().is_none() && pool.is_lossy())
    else {
        return Ok(());
    };
    let finding = churn::finding(
        pool,
        "CAPZ reads the image back from Azure in another form than the spec has",
    );
    let fixes = if pool.controller.has_old_converter()
        || pool
            .scale_set
            .as_ref()
            .is_some_and(|set| set.plan.is_some())
    {
        churn::fixes(pool, finding.severity)
    } else {
        let patch = patch::set(
            pool.object,
            IMAGE,
            json!({"computeGallery": gallery_fields(image.fields)}),
        );
        let description = format!("Spell the same image as computeGallery. {}", churn::GITOPS);
        vec![Fix::new(
            "use-compute-gallery",
            description,
            "The request to Azure stays the same, so no VM is replaced.",
            [patch],
        )]
    };
    outcome.report(
        finding
            .expecting(Path::from(IMAGE).key(image.form.key()), Value::Null)
            .fixes(fixes),
    );
    Ok(())
}
