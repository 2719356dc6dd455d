//! `stop-churn`, `pause` and `allow-one-unavailable`, which change whether CAPZ deletes machines.

use super::offer::{GITOPS, offered, put_all};
use crate::compare::patch;
use crate::families::capz::controller::Pool;
use crate::families::capz::kinds::pool;
use crate::model::{Fix, Known, Path, Safety, Severity};
use serde_json::Value;

/// The fixes for a pool whose machines never count as up to date.
pub fn against_churn(pool: &Pool, severity: Severity) -> Vec<Fix> {
    let mut fixes = Vec::from_iter(offered(stop_churn(pool).map(Some)));
    if severity == Severity::Error {
        fixes.push(pause(pool));
    }
    fixes
}

/// The values under which CAPZ deletes no machine merely for being stale.
pub fn calm_strategy(pool: &Pool) -> Known<Vec<(Path, Value)>> {
    let view = pool.view;
    let mut values = Vec::new();
    if view.has(pool::MAX_UNAVAILABLE)? {
        values.push((view.path_of(pool::MAX_UNAVAILABLE), 0.into()));
    }
    // The webhook refuses two zeros.
    if matches!(view.get(pool::MAX_SURGE)?, Some("0" | "0%")) {
        values.push((view.path_of(pool::MAX_SURGE), 1.into()));
    }
    if view.has(pool::DELETE_POLICY)? {
        values.push((view.path_of(pool::DELETE_POLICY), "Oldest".into()));
    }
    Ok(values)
}

fn stop_churn(pool: &Pool) -> Known<Fix> {
    let patch = put_all(pool.view, calm_strategy(pool)?);
    let mut effect = "CAPZ stops replacing healthy nodes. Scaling still works.".to_owned();
    if pool.is_flexible() != Ok(false) {
        effect.push_str(" In a Flexible pool, the next rollout of a new image will stall.");
    }
    let description = format!(
        "Let CAPZ delete no machine merely for being out of date. \
         The image still never compares equal. {GITOPS}"
    );
    Ok(Fix {
        mitigates: true,
        ..Fix::new("stop-churn", Safety::Safe, description, effect, [patch])
    })
}

fn pause(pool: &Pool) -> Fix {
    let fix = Fix::new(
        "pause",
        Safety::Safe,
        format!("Pause the pool. {GITOPS}"),
        "CAPZ leaves the pool alone: it neither replaces nor scales it.",
        [patch::set(pool.view, pool::PAUSED, "true")],
    );
    Fix {
        mitigates: true,
        ..fix
    }
}

/// Only where the strategy alone holds the rollout up.
pub fn allow_one_unavailable(pool: &Pool) -> Known<Option<Fix>> {
    if pool.is_obstructed()? {
        return Ok(None);
    }
    let fix = Fix::new(
        "allow-one-unavailable",
        Safety::Disruptive("it starts draining and replacing the outdated machines"),
        format!("Set maxUnavailable to 1. {GITOPS}"),
        "CAPZ drains and replaces the outdated machines, one at a time. \
         The pool is one node short meanwhile.",
        [patch::set(pool.view, pool::MAX_UNAVAILABLE, 1)],
    );
    Ok(Some(Fix {
        lasting: Some("the nodes that were replaced do not come back"),
        ..fix
    }))
}
