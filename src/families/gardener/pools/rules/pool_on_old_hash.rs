//! A pool still runs under hash v1, which gardenlet v1.146 no longer knows.

use super::subjects::with_nodes;
use crate::compare::version::Version;
use crate::families::gardener::kinds::{CLUSTER, SHOOTS, WORKER, pool};
use crate::families::gardener::pools::kinds::worker;
use crate::families::gardener::pools::pool::Blueprint;
use crate::families::gardener::pools::running::{in_service, not_on_seed};
use crate::families::gardener::pools::scheme::shows_v1;
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, View};

const KNOWS_ONLY_NEW_HASH: Version = Version(1, 146, 0);

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/pool-on-old-hash",
        run_by: RunBy::Audit,
        subjects: SHOOTS,
        evidence: &[CLUSTER, WORKER],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A pool is still on the old worker pool hash",
            cause: "A pool that was made under hash v1 stays on it until an edit rolls it. Its \
                    entry in the Worker has no nodeAgentSecretName.",
            consequence: "gardenlet v1.146 knows only the new hash, so the upgrade to it replaces \
                          all the pool's nodes, at a time that the shoot's owner did not choose.",
            remedy: "Before that upgrade, and at a good time, make an edit that rolls the pool, \
                     such as a newer image version.",
        },
    },
    subjects: with_nodes,
    causes: &[Cause {
        id: "hash-v1",
        test: hash_v1,
    }],
};

fn hash_v1(shoot: &Shoot) -> Known<Faults> {
    let object = shoot.object()?;
    let deployed = in_service(shoot, WORKER);
    if let Ok(Some(deployed)) = deployed {
        let entries = deployed.each(worker::POOLS)?.into_iter();
        return Ok(entries.map(|entry| fault(object, entry)).collect());
    }
    if !Blueprint::of(object).predates(KNOWS_ONLY_NEW_HASH)? {
        return Ok(Faults::none());
    }
    deployed?;
    Err(not_on_seed(shoot, WORKER, &shoot.name))
}

fn fault(object: View, entry: View) -> Known<Option<Fault>> {
    if !shows_v1(entry)? {
        return Ok(None);
    }
    let summary = format!(
        "The pool {} still uses the old worker pool hash (v1)",
        entry.require(pool::NAME)?
    );
    Ok(Some(
        Fault::warning(object, summary).related([entry.holder()]),
    ))
}
