//! What a pool whose image never compares equal goes through, and the patches that stop it.

use super::analysis::{PAUSED, Pool, ROLLING_UPDATE};
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{Finding, Fix, Json, Path, Severity};
use serde_json::Value;

pub const GITOPS: &str =
    "If GitOps manages the pool, make the change there too, or it will be undone.";
const CHURN: &str =
    "CAPZ drains and deletes healthy nodes, and then their replacements, without end.";

pub fn finding(pool: &Pool, summary: &str) -> Finding {
    let spared_by = match pool.hold {
        Some(hold) => Some(hold),
        None if pool.unavailable() == Some(0) => Some("maxUnavailable is 0"),
        None if pool.replicas == 0 => Some("the pool has no replicas"),
        None if pool.controller.refreshes() && !pool.is_flexible() => {
            Some("this version is expected to compare instances with their scale set")
        }
        None => None,
    };
    let consequence = match spared_by {
        None if pool.unavailable().is_none() => {
            format!("Unless maxUnavailable, which is masked, is 0, {CHURN}")
        }
        None => CHURN.to_owned(),
        Some(why) => format!(
            "No machine ever counts as up to date. CAPZ is not replacing them only because {why}; once that changes, it does so without end."
        ),
    };
    Finding::new(
        Severity::error_if(spared_by.is_none()),
        pool.object,
        summary,
    )
    .consequence(consequence)
}

pub fn fixes(pool: &Pool, severity: Severity) -> Vec<Fix> {
    let stall = if pool.is_flexible() {
        " The next real rollout of this Flexible pool will stall."
    } else {
        ""
    };
    let stop = Fix::new(
        "stop-churn",
        format!(
            "Let no machine be deleted merely for being out of date. The image still never compares equal. {GITOPS}"
        ),
        format!("CAPZ stops replacing healthy nodes. Scaling still works.{stall}"),
        [patch::edit(pool.object, stop_churn)],
    );
    let pause = Fix::new(
        "pause",
        format!("Pause the pool. {GITOPS}"),
        "CAPZ leaves the pool alone: it neither replaces nor scales it.",
        [patch::set(
            pool.object,
            Path::from("metadata.annotations").key(PAUSED),
            "true",
        )],
    );
    [Some(stop), (severity == Severity::Error).then_some(pause)]
        .into_iter()
        .flatten()
        .map(|fix| Fix {
            mitigates: true,
            ..fix
        })
        .collect()
}

pub fn stop_churn(pool: &mut Value) {
    let now = pool.at(ROLLING_UPDATE).clone();
    let mut set =
        |field: &str, value: Value| Path::from(ROLLING_UPDATE).key(field).set(pool, value);
    if now.has("maxUnavailable") {
        set("maxUnavailable", 0.into());
    }
    // The webhook refuses two zeros.
    if now["maxSurge"] == 0 || now["maxSurge"] == "0%" {
        set("maxSurge", 1.into());
    }
    if now.has("deletePolicy") {
        set("deletePolicy", "Oldest".into());
    }
}
