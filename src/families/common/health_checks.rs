//! The MachineHealthChecks that may delete a master.

use super::machine_api::{HOME, MACHINE_HEALTH_CHECK, health_check};
use crate::compare::selector;
use crate::model::{Cluster, View};

/// The health checks that are known to select one master.
pub struct HealthChecks<'w> {
    pub selecting: Vec<View<'w>>,
    /// The input shows that no other does.
    pub is_complete: bool,
}

impl<'w> HealthChecks<'w> {
    pub fn of(cluster: &'w Cluster, master: View) -> HealthChecks<'w> {
        let mut checks = HealthChecks {
            selecting: Vec::new(),
            is_complete: cluster.covers(MACHINE_HEALTH_CHECK, HOME).is_ok(),
        };
        let seen = cluster.seen(MACHINE_HEALTH_CHECK, HOME);
        for check in seen.or_assume_all("a kind that is hidden is not covered") {
            let wanted = check.get(health_check::SELECTOR);
            match wanted.and_then(|wanted| selector::matches(wanted, master)) {
                Ok(true) => checks.selecting.push(check),
                Ok(false) => {}
                Err(_) => checks.is_complete = false,
            }
        }
        checks
    }
}
