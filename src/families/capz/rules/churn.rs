//! What a pool goes through whose machines never count as up to date.

use super::shared::error_if_known;
use crate::families::capz::controller::Pool;
use crate::model::{Fault, Known, known};

const CHURN: &str =
    "CAPZ drains and deletes healthy nodes, and then their replacements, without end.";

/// An error while nodes are being deleted, and a warning while something spares them.
pub fn fault(pool: &Pool, summary: impl Into<String>) -> Fault {
    let spared_by = spared_by(pool);
    let consequence = match &spared_by {
        Ok(None) => CHURN.to_owned(),
        Ok(Some(why)) => format!(
            "No machine ever counts as up to date. The nodes are spared only because {why}; once \
             that changes, CAPZ replaces healthy nodes without end."
        ),
        Err(_) => format!(
            "Unless maxUnavailable is 0 or the pool is held, which this input does not settle, \
             {CHURN}"
        ),
    };
    let severity = error_if_known(spared_by.map(|why| why.is_none()));
    Fault::new(severity, pool.view, summary).consequence(consequence)
}

fn spared_by(pool: &Pool) -> Known<Option<&'static str>> {
    let hold = pool.hold();
    if let Ok(Some(hold)) = hold {
        return Ok(Some(hold.describe()));
    }
    let reasons = [
        (
            "the pool has no replicas",
            pool.replicas().map(|replicas| replicas == 0),
        ),
        (
            "maxUnavailable comes to 0",
            pool.unavailable().map(|unavailable| unavailable == 0),
        ),
        (
            "this version is expected to compare each VM with its scale set",
            pool.trusts_its_scale_set(),
        ),
    ];
    match known::find(reasons, |(_, holds)| holds.clone())? {
        Some((why, _)) => Ok(Some(why)),
        None => hold.map(|_| None),
    }
}
