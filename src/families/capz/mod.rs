//! `capz/`: Cluster API Provider Azure's machine pools, their image and their purchase plan.

mod admission;
pub mod az;
mod azure_errors;
mod controller;
mod fixes;
mod history;
pub mod kinds;
mod overview;
mod plan;
mod redact;
mod rules;

use crate::families::history::{Account, Span};
use crate::families::{Family, Judging, RuleInfo};
use crate::model::{
    Change, Effect, Finding, Intake, Known, Outline, Patch, State, Subject, View, World, Write,
};
use az::AzRequest;
use controller::Pool;
use serde_json::Value;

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

    fn judge_after(&self, state: State, judging: &mut Judging) {
        judge_each(&plan::pools_after(state), judging);
    }

    fn effects(&self, state: State) -> Vec<Effect> {
        plan::effects(state)
    }

    fn answers_for(&self, change: &Change) -> bool {
        plan::answers_for(change)
    }

    fn outlines(&self) -> &'static [Outline] {
        admission::OUTLINES
    }

    fn converted(&self, manifest: &Value, stored: View) -> Option<Value> {
        admission::converted(manifest, stored)
    }

    fn defaults(&self, write: Write) -> Option<Patch> {
        admission::defaults(write)
    }

    fn refusal(&self, write: Write) -> Known<Option<String>> {
        admission::refusal(write)
    }

    fn restates(&self, finding: &Finding, _effects: &[Effect]) -> bool {
        finding.rule == rules::ROLLOUT_IN_PROGRESS.info.id
    }

    fn account<'w>(&self, span: Span<'w>) -> Account<'w> {
        history::account(span)
    }
}

fn judge_each(pools: &[Pool], judging: &mut Judging) {
    for pool in pools {
        let subject = Subject::Cluster(pool.view.cluster().clone());
        judging.apply(rules::RULES, pool, &subject);
    }
    let by_cluster = pools.chunk_by(|a, b| a.view.cluster() == b.view.cluster());
    judging.show(|| by_cluster.map(overview::overview));
}

/// The `az` commands that supply what the world lacks of Azure's side.
pub fn az_requests(world: &World) -> Vec<AzRequest> {
    let pools = controller::pools(world);
    pools.iter().flat_map(Pool::az_requests).collect()
}
