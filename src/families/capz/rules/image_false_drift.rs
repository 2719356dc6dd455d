//! `capz/image-false-drift`: an image comes back from Azure in another form.

use super::churn;
use super::shared::{EVIDENCE, POOLS, the_pool};
use crate::families::capz::controller::Pool;
use crate::families::capz::fixes::{self, offered};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Known, known};
use serde_json::Value;

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/image-false-drift",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: ["read back", "spec"],
        strategies: &["use-compute-gallery", "stop-churn", "pause"],
        explanation: Explanation {
            title: "An image is spelt in a way that never counts as up to date",
            cause: "CAPZ reads each VM's image back from Azure and demands that it equal \
                the spec. A `sharedGallery` image comes back as `computeGallery`. \
                Before v1.7.5, and in v1.8.0 to v1.8.2, `id` and `computeGallery` \
                never compare equal either.",
            consequence: "With a maxUnavailable of 1 or more, CAPZ drains and deletes healthy \
                nodes without end.",
            remedy: "Spell the same image as `computeGallery`, which replaces no VM. Under CAPZ \
                     before v1.7.5 or v1.8.0 to v1.8.2, or if the scale set has a purchase plan, \
                     set maxUnavailable to 0 instead.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "form-lost",
        test: form_lost,
    }],
};

fn form_lost(pool: &Pool) -> Known<Faults> {
    let Some(image) = pool.image()? else {
        return Ok(Faults::none());
    };
    let has_no_plan = image.declared_plan().map(|plan| plan.is_none());
    if !known::all([has_no_plan, pool.is_lossy()])? {
        return Ok(Faults::none());
    }
    let summary = format!(
        "The pool gives its image as {}, which never equals what CAPZ reads back from Azure",
        image.form.key()
    );
    let fault = churn::fault(pool, summary);
    let fixes = match offered(fixes::use_compute_gallery(pool, image)) {
        Some(cure) => vec![cure],
        None => fixes::against_churn(pool, fault.severity),
    };
    Ok(fault
        .expecting_at(image.path(), Value::Null)
        .fixes(fixes)
        .into())
}
