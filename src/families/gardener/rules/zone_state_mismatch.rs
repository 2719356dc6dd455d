//! The state that a restore reads must carry the old subnet's zone.

use crate::families::gardener::controller::azure_state::{Form, carried_zone, form, migrated};
use crate::families::gardener::controller::restore::{self, RestoreSource};
use crate::families::gardener::controller::{annotation, layout, zones};
use crate::families::gardener::fixes::record_zone;
use crate::families::gardener::kinds::{
    INFRASTRUCTURE, SHOOT_STATE, SHOOTS, azure_state, infrastructure, subnet,
};
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Difference, Fault, Known, Path, View, known};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/zone-state-mismatch",
        run_by: RunBy::AuditAndPreflight,
        subjects: &[INFRASTRUCTURE, SHOOT_STATE],
        evidence: SHOOTS,
        sides: PLAIN_SIDES,
        strategies: &[record_zone::STRATEGY],
        explanation: Explanation {
            title: "The state that a restore reads does not have the old subnet's zone right",
            cause: "A restore takes the zone annotation from the Infrastructure's state. The \
                    state was last written by an Azure extension before v1.50.0, or the Shoot's \
                    zones have not reached the Infrastructure, or it holds a stale zone.",
            consequence: "After a move the destination starts with no zone annotation, or the \
                          wrong one, and tries to delete a subnet that is in use. The zone's NAT \
                          gateway and its egress address may be lost.",
            remedy: "Record the zone in the state: on the source's Infrastructure before the \
                     move, and in the ShootState once the source is gone. A source extension \
                     before v1.50.0 erases it at its next reconcile.",
        },
    },
    subjects: zones::azure_shoots,
    causes: &[Cause {
        id: "carried-zone",
        test: carried,
    }],
};

fn carried(shoot: &Shoot) -> Known<Faults> {
    if zones::declared_zones(shoot)?.is_some_and(|zones| zones.is_empty()) {
        return Ok(Faults::none());
    }
    layout::require_record(shoot)?;
    let sources = restore::sources(shoot).into_iter();
    let faults = sources.map(|source| {
        let source = source?;
        known::provided(source.counts.clone(), mismatch(shoot, &source))
    });
    Ok(faults.collect())
}

fn mismatch(shoot: &Shoot, source: &RestoreSource) -> Known<Option<Fault>> {
    if let Some(object) = source.infrastructure()
        && annotation::is_faulty(shoot, object).or_assume(false, "both may then be reported")
    {
        return Ok(None);
    }
    let layout = source.layout(shoot)?;
    let Some(state) = source.state.clone()? else {
        if layout.has_old_subnet? {
            source.object.require(infrastructure::STATE)?;
        }
        return Ok(None);
    };
    if !layout.has_zones.clone()? {
        // Flow state looks the same for a shoot with one subnet and one whose only zone keeps it.
        if form(state)? == Form::Flow && layout.has_old_subnet? {
            shoot.object()?;
        }
        return Ok(None);
    }
    let carried = carried_zone(state)?;
    let is_wrong = carried.map_or(layout.has_old_subnet.clone(), |zone| layout.is_bad(zone));
    if form(state)? == Form::Other || !is_wrong? {
        return Ok(None);
    }
    let summary = match carried {
        Some(zone) => {
            format!(
                "The state that a restore reads gives the old subnet (*-nodes) to zone \
                 {zone}, which does not use it"
            )
        }
        None => "The state that a restore reads does not say which zone uses the old subnet \
                 (*-nodes)"
            .to_owned(),
    };
    let difference = Difference {
        path: zone_path(state)?,
        expected: layout.expected(),
        actual: carried.into(),
    };
    let fault = shoot
        .fault(source.severity(shoot), source.object, summary)
        .differences([difference]);
    if source.is_periodic {
        return Ok(Some(fault.remedy(
            "This ShootState is a periodic copy, and a patch to it would be overwritten. Audit \
             the seed too: the patch belongs on its Infrastructure.",
        )));
    }
    let fix = layout
        .answer()
        .and_then(|answer| record_zone::fix(state, answer));
    Ok(Some(layout.advise(fault.fixes(fix))))
}

/// Where the state has its zone, or should have it.
fn zone_path(state: View) -> Known<Path> {
    if form(state)? == Form::Flow {
        return Ok(state.path_of(azure_state::ZONE));
    }
    let entry = match migrated(&state.each(azure_state::SUBNETS)?)? {
        Some(entry) => Some(entry),
        None => record_zone::old_subnet(state)?,
    };
    if let Some(entry) = entry {
        return Ok(entry.path_of(subnet::ZONE));
    }
    let first = state.path_of(azure_state::SUBNETS).index(0);
    Ok(first.join(subnet::ZONE.pattern()))
}
