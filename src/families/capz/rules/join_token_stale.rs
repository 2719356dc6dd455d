//! `capz/join-token-stale`: VMs that an autoscaler adds get an expired join token.

use super::shared::{EVIDENCE, POOLS, the_pool};
use crate::compare::version::Version;
use crate::families::capz::controller::{Hold, Pool, is_set};
use crate::families::capz::kinds::{object_ref, owner};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, View, known};

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/join-token-stale",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "VMs that an autoscaler adds in Azure may never join",
            cause: "A join token lives 15 minutes by default. From v1.21.2, CAPZ sends a \
                new one to the scale set only with a new image, size or zones, or when \
                it scales out itself. This is read from its source; no report confirms \
                it.",
            consequence: "A VM that the autoscaler adds directly in Azure gets an expired token, \
                and is expected never to become a Node.",
            remedy: "Scale through the MachinePool's `spec.replicas`, as the autoscaler's \
                Cluster API provider does.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "scaled-in-azure",
        test: scaled_in_azure,
    }],
};

fn scaled_in_azure(pool: &Pool) -> Known<Faults> {
    let owner = pool.require_owner()?;
    let version = pool.controller.given_version();
    let holds = known::all([
        pool.is_under(Hold::Autoscaler),
        joins_with_kubeadm(owner),
        // That autoscaler raises spec.replicas, which sends a fresh token.
        known::not(is_set(owner, owner::MIN_SIZE)),
        version.clone().map(|version| version >= Version(1, 21, 2)),
    ]);
    if !holds? {
        return Ok(Faults::none());
    }
    let summary = format!(
        "An autoscaler scales the pool in Azure, where CAPZ {} does not renew the join token",
        version?
    );
    Ok(Fault::info(pool.view, summary).related([owner]).into())
}

fn joins_with_kubeadm(owner: View) -> Known<bool> {
    match owner.get(owner::BOOTSTRAP_CONFIG)? {
        Some(config) => config.is(object_ref::KIND, "KubeadmConfig"),
        None => Ok(false),
    }
}
