//! `capz/plan-not-sent`: the controller is too old to send the plan.

use super::shared::{EVIDENCE, POOLS, error_if_known, the_pool};
use crate::families::capz::controller::Pool;
use crate::families::capz::fixes::{self, offered};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, known};
use serde_json::Value;

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/plan-not-sent",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: ["sent", "spec"],
        strategies: &["use-shared-gallery"],
        explanation: Explanation {
            title: "This CAPZ version does not send the image's plan",
            cause: "Before v1.23.0, CAPZ leaves `computeGallery.plan` out of its request \
                for a scale set.",
            consequence: "VMs of an image that needs the plan fail to start.",
            remedy: "Upgrade CAPZ to v1.23.0 or later and make a new pool. If the gallery \
                is private and the pool has no scale set yet, spell the image as \
                `sharedGallery`, whose plan is sent.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "old-controller",
        test: old_controller,
    }],
};

fn old_controller(pool: &Pool) -> Known<Faults> {
    let Some(image) = pool.image()? else {
        return Ok(Faults::none());
    };
    let version = pool.controller.given_version();
    let is_left_out = version.clone().and_then(|_| pool.plan_is_not_sent());
    if !known::all([image.has_compute_gallery_plan(), is_left_out])? {
        return Ok(Faults::none());
    }
    let boots = pool.boots();
    let mut fault = Fault::new(
        error_if_known(known::not(boots.clone())),
        pool.view,
        format!(
            "CAPZ {} leaves computeGallery.plan out of its request",
            version?
        ),
    );
    if boots == Ok(true) {
        fault = fault.consequence(
            "The image seems to boot without the plan. After an upgrade CAPZ sends it, \
             and Azure refuses to add it.",
        );
    }
    let fix = offered(fixes::use_shared_gallery(pool, image));
    Ok(fault
        .expecting_at(image.plan_path(), Value::Null)
        .fixes(fix)
        .into())
}
