//! `capz/`: Cluster API Provider Azure's machine pools, their image and their purchase plan.

pub mod az;
mod azure_errors;
mod controller;
mod fixes;
pub mod kinds;
mod redact;
mod rules;

use crate::families::{Family, Judging, RuleInfo};
use crate::model::{Intake, Subject, World};
use az::AzRequest;

/// The family of `capz/` rules.
pub struct Capz;

impl Family for Capz {
    fn kinds(&self) -> Vec<&'static Intake> {
        kinds::KINDS.iter().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::RULES.iter().map(|rule| &rule.info).collect()
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        judge_each(&controller::pools(world), judging);
    }
}

fn judge_each(pools: &[controller::Pool], judging: &mut Judging) {
    for pool in pools {
        let subject = Subject::Cluster(pool.view.cluster().clone());
        judging.apply(rules::RULES, pool, &subject);
    }
}

/// The `az` commands that supply what the world lacks of Azure's side.
pub fn az_requests(world: &World) -> Vec<AzRequest> {
    let pools = controller::pools(world);
    pools
        .iter()
        .flat_map(controller::Pool::az_requests)
        .collect()
}

/// The form in which `cli::load` asks for [`az_requests`].
pub struct Pool {
    pub scale_set: Option<()>,
    requests: Vec<AzRequest>,
}

impl Pool {
    pub fn az_commands(&self) -> Vec<AzRequest> {
        self.requests.clone()
    }
}

pub fn analyse(world: &World) -> Vec<Pool> {
    vec![Pool {
        scale_set: None,
        requests: az_requests(world),
    }]
}
