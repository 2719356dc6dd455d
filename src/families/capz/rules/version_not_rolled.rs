//! `capz/version-not-rolled`: the version was changed, and the image was not.

use super::shared::{EVIDENCE, POOLS, the_pool};
use crate::compare::version::Version;
use crate::families::capz::controller::{Machine, Pool};
use crate::families::capz::kinds::{machine, owner, pool};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::printable::{count, some_of};
use crate::model::{Fault, Field, Known, Missing, Text, View, known};
use std::collections::BTreeSet;

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/version-not-rolled",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: ["needed", "spec"],
        strategies: &[],
        explanation: Explanation {
            title: "A pool's nodes do not run the Kubernetes version of its MachinePool",
            cause: "The kubelet comes with the image. The pool names its own image, so a \
                new `version` in the MachinePool changes nothing in Azure.",
            consequence: "The upgrade has not happened, although Cluster API calls every Machine \
                up to date.",
            remedy: "Set `spec.template.image` to an image of that version, which replaces \
                every machine, or set the MachinePool's version back.",
        },
    },
    subjects: the_pool,
    causes: &[Cause {
        id: "pinned-image",
        test: pinned_image,
    }],
};

fn pinned_image(pool: &Pool) -> Known<Faults> {
    if !pool.view.has(pool::IMAGE)? {
        return Ok(Faults::none());
    }
    let owner = pool.require_owner()?;
    let Some(wanted) = version_at(owner, owner::VERSION)? else {
        return Ok(Faults::none());
    };
    require_kubelets(pool)?;
    let lags = |own: &Machine| {
        let kubelet = version_at(own.view, machine::KUBELET);
        let differs = kubelet.map(|kubelet| kubelet.is_some_and(|kubelet| kubelet != wanted));
        known::all([own.is_current(), differs])
    };
    if !pool.machines.any(lags)? {
        return Ok(Faults::none());
    }
    let lagging = pool.machines.known_to(lags);
    let running = lagging.iter().map(|own| own.require(machine::KUBELET));
    let summary = format!(
        "MachinePool {} asks for Kubernetes {wanted}, but the pool's image keeps {} on {}",
        owner.name(),
        count(lagging.len(), "machine"),
        some_of(running.collect::<Known<BTreeSet<_>>>()?, 3),
    );
    Ok(Fault::warning(pool.view, summary)
        .related(lagging)
        .expecting(
            pool.view,
            pool::IMAGE,
            format!("an image of Kubernetes {wanted}"),
        )
        .into())
}

/// Fails if the pool should have machines, and none tells its kubelet's version.
fn require_kubelets(pool: &Pool) -> Known<()> {
    pool.require_machines()?;
    let Some(first) = pool.machines.seen.first() else {
        return Ok(());
    };
    let tells = |own: &Machine| Ok(own.view.get(machine::KUBELET)?.is_some());
    if pool.machines.any(tells)? || pool.replicas()? == 0 {
        return Ok(());
    }
    Err(Missing::Absent(first.view.place(machine::KUBELET)))
}

fn version_at(view: View, field: Field<Text>) -> Known<Option<Version>> {
    let parse = |text| Version::parse(text).ok_or_else(|| Missing::Malformed(view.place(field)));
    view.get(field)?.map(parse).transpose()
}
