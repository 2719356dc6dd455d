//! `capz/size-not-rolled`: VMs keep an old size, and CAPZ calls them current.

use super::shared::{EVIDENCE, POOLS, is_any, names, pick, the_pool};
use crate::families::capz::controller::{Pool, Resource};
use crate::families::capz::kinds::pool;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::printable::{count, some_of};
use crate::model::{Fault, Known, known};
use std::collections::BTreeSet;

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/size-not-rolled",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: ["VMs", "spec"],
        strategies: &[],
        explanation: Explanation {
            title: "Some VMs of a pool never got its new size",
            cause: "For a new `vmSize`, CAPZ updates the scale set and replaces only as \
                many machines as maxSurge. It calls the rest current, since it \
                compares only their image.",
            consequence: "Those VMs keep their old size until somebody deletes their Machines.",
            remedy: "Delete the Machines of those VMs one at a time, and wait for each \
                replacement to be ready.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "old-size",
        test: old_size,
    }],
};

fn old_size(pool: &Pool) -> Known<Faults> {
    let (model, instances) = (pool.model()?, pool.require_instances()?);
    let (old, doubts) = pick(instances, |vm| {
        known::all([stays(pool, model, vm), known::not(has_its_size(pool, vm))])
    });
    let holds = known::all([
        is_any(&old, &doubts),
        has_its_size(pool, model),
        known::not(pool.is_in_flight()),
        pool.replicas()
            .map(|replicas| instances.len() as u64 <= replicas),
    ]);
    if !holds? {
        return Ok(Faults::none());
    }
    let sizes = old.iter().map(|vm| pool.size_of(*vm));
    let sizes = some_of(sizes.collect::<Known<BTreeSet<_>>>()?, 3);
    let vms: Vec<_> = old.iter().map(|vm| vm.0).collect();
    let summary = format!(
        "The size is still {sizes}, not {}, on {} of {}: {}",
        pool.view.require(pool::SIZE)?,
        vms.len(),
        count(instances.len(), "VM"),
        names(&vms)
    );
    let fault = Fault::warning(pool.view, summary).related(vms);
    Ok(fault.expecting(pool.view, pool::SIZE, sizes).into())
}

fn has_its_size<'w>(pool: &Pool<'w>, resource: Resource<'w>) -> Known<bool> {
    let wanted = pool.view.require(pool::SIZE)?;
    Ok(pool.size_of(resource)?.eq_ignore_ascii_case(wanted))
}

/// A VM with another image is due to be replaced anyway.
fn stays(pool: &Pool, model: Resource, vm: Resource) -> Known<bool> {
    let wanted = pool.request()?.unwrap_or_else(|| model.reference());
    wanted.is_same_image(&vm.reference())
}
