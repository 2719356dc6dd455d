//! `capz/model-drift`: the scale set's image, size, zones or tags are not the spec's.

use super::shared::{EVIDENCE, POOLS, is_any, the_pool};
use crate::families::capz::controller::{Pool, Resource, Tag};
use crate::families::capz::fixes;
use crate::families::capz::kinds::{owner, pool};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Fault, Known, Path, Severity, View, known, mask};
use serde_json::Value;

pub const RULE: Rule<Pool<'static>> = Rule {
    info: RuleInfo {
        id: "capz/model-drift",
        run_by: RunBy::Audit,
        subjects: POOLS,
        evidence: EVIDENCE,
        sides: ["Azure", "spec"],
        strategies: &["adopt-azure"],
        explanation: Explanation {
            title: "The scale set differs from the pool's spec",
            cause: "Its image, size or zones differ, if only in letter case or order. On \
                v1.11.0 to v1.16.0 a tag that the spec lacks counts as well. Someone \
                changed it in Azure, a policy does, or an edit of the spec is not yet \
                applied.",
            consequence: "CAPZ rewrites the scale set, adds VMs and deletes as many machines. It \
                does so for ever if Azure or a policy keeps its own value.",
            remedy: "If Azure's value is right, put it in the spec. Otherwise let CAPZ \
                finish, and look for an Azure policy if it never does.",
        },
    },
    subjects: the_pool,
    causes: &[
        Cause {
            id: "template",
            test: template,
        },
        Cause {
            id: "zones",
            test: zones,
        },
    ],
};

/// One difference, with Azure's value.
struct Drift {
    what: &'static str,
    path: Path,
    theirs: Value,
    /// Whether the spec can take that value with no intent lost.
    is_adoptable: bool,
}

fn template(pool: &Pool) -> Known<Faults> {
    let model = pool.model()?;
    let answers = [image(pool, model), size(pool, model), tags(pool, model)];
    let (found, doubts) = known::partition(answers.map(|answer| answer.map(Some)));
    let drifts: Vec<Drift> = found.into_iter().flatten().collect();
    let differs = known::all([known::not(pool.is_in_flight()), is_any(&drifts, &doubts)]);
    if !differs? || only_restates_the_edit(pool, &drifts) {
        return Ok(Faults::none());
    }
    let mut what: Vec<&str> = drifts.iter().map(|drift| drift.what).collect();
    what.dedup();
    let summary = format!(
        "The scale set in Azure differs from the pool's spec in its {}",
        what.join(" and ")
    );
    let fault = Fault::warning(pool.view, summary).related([model.0]);
    Ok(Faults::from(with_drifts(fault, pool.view, drifts)).lacking(doubts))
}

fn zones(pool: &Pool) -> Known<Faults> {
    let model = pool.model()?;
    let differs = pool.zones().and_then(|own| Ok(own != model.zones()?));
    if !known::all([known::not(pool.is_in_flight()), differs])? {
        return Ok(Faults::none());
    }
    let (owner, own, theirs) = (pool.require_owner()?, pool.zones()?, model.zones()?);
    let lacks_one = theirs.iter().any(|zone| !own.contains(zone));
    let drifts = vec![Drift {
        what: "zones",
        path: owner.path_of(owner::ZONES),
        is_adoptable: lacks_one || own.iter().all(|zone| theirs.contains(zone)),
        theirs: theirs.into(),
    }];
    if !lacks_one && only_restates_the_edit(pool, &drifts) {
        return Ok(Faults::none());
    }
    let summary = "The scale set's zones differ from the MachinePool's failureDomains";
    let mut fault = Fault::new(Severity::error_if(lacks_one), owner, summary);
    if lacks_one {
        fault = fault
            .consequence(
                "Azure removes no zone from a scale set, so it is expected to refuse each update, \
                 and CAPZ sends one on every pass.",
            )
            .remedy("Put the scale set's zones back in failureDomains. To leave a zone, make a new pool.");
    }
    Ok(with_drifts(fault.related([pool.view, model.0]), owner, drifts).into())
}

fn image(pool: &Pool, model: Resource) -> Known<Vec<Drift>> {
    if !pool.image_differs(model)? {
        return Ok(Vec::new());
    }
    let why = "the difference is known without it";
    let respelt = fixes::image_in_azures_case(pool, model).or_assume(None, why);
    let read_back = model.reference().read_back();
    Ok(vec![Drift {
        what: "image",
        path: pool.view.path_of(pool::IMAGE),
        is_adoptable: respelt.is_some(),
        theirs: respelt.unwrap_or(read_back.or_assume(mask::STAND_IN.into(), why)),
    }])
}

fn size<'w>(pool: &Pool<'w>, model: Resource<'w>) -> Known<Vec<Drift>> {
    if !pool.size_differs(model)? {
        return Ok(Vec::new());
    }
    let theirs = pool.size_of(model)?;
    Ok(vec![Drift {
        what: "VM size",
        path: pool.view.path_of(pool::SIZE),
        theirs: theirs.into(),
        is_adoptable: theirs.eq_ignore_ascii_case(pool.view.require(pool::SIZE)?),
    }])
}

fn tags<'w>(pool: &Pool<'w>, model: Resource<'w>) -> Known<Vec<Drift>> {
    let drift = |Tag { key, value }: Tag| {
        let is_adoptable = value.is_ok();
        let value = value.or_assume(Some(mask::STAND_IN), "the key alone is the difference");
        Drift {
            what: "tags",
            path: pool.view.path_of(pool::TAGS).key(key),
            theirs: value.unwrap_or_default().into(),
            is_adoptable,
        }
    };
    Ok(pool.foreign_tags(model)?.into_iter().map(drift).collect())
}

/// In a plan, Azure cannot have the edit yet, and the effects say what comes of it.
fn only_restates_the_edit(pool: &Pool, drifts: &[Drift]) -> bool {
    let Some(pending) = &pool.pending else {
        return false;
    };
    let is_edited = |drift: &Drift| pending.edits.iter().any(|path| path.overlaps(&drift.path));
    drifts.iter().all(is_edited)
}

fn with_drifts(mut fault: Fault, on: View, drifts: Vec<Drift>) -> Fault {
    let is_whole = drifts.iter().all(|drift| drift.is_adoptable);
    let mut adopted = Vec::new();
    for drift in drifts {
        fault = fault.expecting_at(drift.path.clone(), drift.theirs.clone());
        if drift.is_adoptable {
            adopted.push((drift.path, drift.theirs));
        }
    }
    fault.fixes([fixes::adopt_azure(on, adopted, is_whole)])
}
