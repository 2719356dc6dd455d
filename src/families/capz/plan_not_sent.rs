use super::round_trip::{PLAN_FIELDS, gallery_fields};
use super::{IMAGE, Pool, churn};
use crate::families::capz::Check;
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{Finding, Fix, Json, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use serde_json::{Value, json};

pub const RULE: Rule<Check> = Rule {
    id: "capz/plan-not-sent",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: ["sent", "spec"],
    strategies: &["use-shared-gallery"],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "This CAPZ version does not send the image's plan",
        cause: "Before v1.23.0, CAPZ leaves `computeGallery.plan` out of its request for a scale set.",
        consequence: "VMs of an image that needs the plan fail to start.",
        remedy: "Upgrade CAPZ and make a new pool. For a private gallery in a pool that has no scale set yet, `sharedGallery` sends the plan.",
    },
};

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    let gallery = pool.object.at(IMAGE).at("computeGallery");
    if gallery.has("plan") && pool.controller.0.is_none() {
        return Err("CAPZ's version is unknown, and before v1.23.0 it sends no plan (add: kubectl get deployments -A -l cluster.x-k8s.io/provider=infrastructure-azure -o yaml)".into());
    }
    if pool.plan_is_not_sent() {
        let mut finding = Finding::new(
            Severity::error_if(!pool.boots()),
            pool.object,
            "This CAPZ version leaves computeGallery.plan out of its request",
        );
        if pool.boots() {
            finding = finding.consequence("The image seems to boot without the plan. After an upgrade CAPZ sends it, and Azure refuses to add it.");
        }
        let is_new = gallery.has("subscriptionID") && pool.object.word("spec.providerID").is_none();
        outcome.report(
            finding
                .expecting(Path::from(IMAGE).join("computeGallery.plan"), Value::Null)
                .fixes(is_new.then(|| use_shared_gallery(pool, gallery))),
        );
    }
    Ok(())
}

fn use_shared_gallery(pool: &Pool, gallery: &Value) -> Fix {
    let mut shared = gallery_fields(gallery);
    PLAN_FIELDS
        .iter()
        .for_each(|field| shared[field] = gallery["plan"][field].clone());
    let description = format!(
        "Spell the image as sharedGallery, whose plan is sent. {}",
        churn::GITOPS
    );
    let effect =
        "Azure gets the plan, and the VMs can start. They still never count as up to date.";
    Fix::new(
        "use-shared-gallery",
        description,
        effect,
        [patch::set(
            pool.object,
            IMAGE,
            json!({ "sharedGallery": shared }),
        )],
    )
}
