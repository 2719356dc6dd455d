use super::round_trip::Form;
use super::{IMAGE, Pool, churn};
use crate::families::capz::Check;
use crate::families::legacy::model::Path;
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use serde_json::Value;

pub const RULE: Rule<Check> = Rule {
    id: "capz/plan-false-drift",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: ["read back", "spec"],
    strategies: &["stop-churn", "pause"],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "A gallery image with a purchase plan never counts as up to date",
        cause: "CAPZ reads each VM's image back from Azure and demands that it equal the spec. The conversion loses the plan of a gallery image, so no VM is ever current, and neither is its replacement.",
        consequence: "With maxUnavailable of 1 or more, healthy nodes are drained and deleted without end.",
        remedy: "Stop the churn, which only mitigates. No spelling of a gallery image both sends a plan and compares equal, and Azure boots no VM without the plan, so do not drop it. The cure is a new pool with an image built from a base that has no plan.",
    },
};

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    if let Some(image) = pool
        .image
        .filter(|image| image.is_gallery() && image.declared_plan().is_some() && pool.is_lossy())
    {
        let form = Path::from(IMAGE).key(image.form.key());
        let path = if image.form == Form::ComputeGallery {
            form.key("plan")
        } else {
            form
        };
        let finding = churn::finding(
            pool,
            "CAPZ loses the image's plan when it reads a VM back from Azure",
        );
        let fixes = churn::fixes(pool, finding.severity);
        outcome.report(finding.expecting(path, Value::Null).fixes(fixes));
    }
    Ok(())
}
