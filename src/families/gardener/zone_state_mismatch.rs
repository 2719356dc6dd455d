use super::analysis::Shoot;
use super::zones::{self, Form, Layout, RestoreSource, SAVED_SUBNETS, carried_zone, form};
use crate::families::gardener::Check;
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{
    Difference, Fix, Json, Kind, Path, Severity, ZONE_ANNOTATION,
};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "gardener/zone-state-mismatch",
    subjects: super::STATES,
    evidence: super::SHOOTS,
    sides: PLAIN_SIDES,
    strategies: &["record-zone"],
    check: Check::Shoot(check),
    explanation: Explanation {
        title: "The state that a restore reads lacks the old subnet's zone, or has the wrong one",
        cause: "A restore takes the zone annotation from the Infrastructure's state. The state was last written by an \
                extension before v1.50.0, or the Shoot's zones have not reached the Infrastructure, or it holds a stale zone.",
        consequence: "The destination starts with no zone annotation, or the wrong one, and tries to delete a subnet that is \
                      in use. The zone's NAT gateway and its egress address may be lost.",
        remedy: "Record the zone in the state: on the source's Infrastructure before the move, and in the ShootState once \
                 the source is gone. A source extension before v1.50.0 erases it at its next reconcile.",
    },
};

fn check(shoot: &Shoot, outcome: &mut Outcome) -> Decided {
    if !shoot.is_azure() {
        return outcome.not_applicable();
    }
    if shoot.declares_zones() && !shoot.layouts().iter().any(|layout| layout.has_record) {
        return Err(zones::no_record());
    }
    for source in shoot
        .restore_sources()
        .iter()
        .filter(|source| !shoot.has_annotation_fault(source.object))
    {
        let (layout, carried) = (shoot.layout(source.object), carried_zone(source.state));
        match (layout.has_zones, form(source.state)) {
            _ if source.object.is_masked(zone_path(source)) => {
                outcome.skip_masked([&zone_path(source)])
            }
            (None, Form::Flow) if layout.has_old_subnet => outcome.skip(zones::zones_unknown()),
            (Some(true), Form::Absent) if layout.has_old_subnet => {
                outcome.skip("an Infrastructure with an old subnet has no status.state in the input (export it whole)");
            }
            (Some(true), Form::Flow | Form::Terraformer)
                if carried
                    .as_deref()
                    .map_or(layout.has_old_subnet, |zone| layout.is_bad(zone)) =>
            {
                let summary = if carried.is_some() {
                    "The state carries the wrong zone"
                } else {
                    "The state does not say which zone keeps the old subnet"
                };
                let severity = if source.periodic {
                    Severity::Warning
                } else {
                    shoot.on_move()
                };
                let difference = Difference {
                    path: zone_path(source),
                    expected: layout.expected(),
                    actual: carried.into(),
                };
                let finding = shoot
                    .finding(severity, source.object, summary)
                    .differences([difference]);
                outcome.report(match source.periodic {
                    true => finding.remedy("This ShootState is a periodic copy, and a patch to it would be overwritten. Audit the seed too: the patch belongs on its Infrastructure."),
                    false => layout.advise(finding.fixes(record_zone(source, &layout))),
                });
            }
            _ => {}
        }
    }
    Ok(())
}

fn old_subnet(source: &RestoreSource) -> Option<usize> {
    source
        .state
        .items(SAVED_SUBNETS)
        .iter()
        .position(|subnet| subnet.text("name").ends_with("-nodes"))
}

fn zone_path(source: &RestoreSource) -> Path {
    if form(source.state) == Form::Flow {
        return source.path.key("data").key(ZONE_ANNOTATION);
    }
    let migrated = source
        .state
        .items(SAVED_SUBNETS)
        .iter()
        .position(|subnet| subnet.is_true("migrated"));
    source
        .path
        .join(SAVED_SUBNETS)
        .index(migrated.or(old_subnet(source)).unwrap_or_default())
        .key("zone")
}

fn record_zone(source: &RestoreSource, layout: &Layout) -> Option<Fix> {
    let is_flow = form(source.state) == Form::Flow;
    if layout.is_ambiguous() || (!is_flow && layout.has_old_subnet && old_subnet(source).is_none())
    {
        return None;
    }
    let patch = patch::edit(source.object, |object| {
        if is_flow {
            return zone_path(source).put(object, layout.zone().into());
        }
        for (index, subnet) in source.state.items(SAVED_SUBNETS).iter().enumerate() {
            let path = source.path.join(SAVED_SUBNETS).index(index);
            if let Some(zone) = layout.zone().filter(|_| old_subnet(source) == Some(index)) {
                path.key("zone").set(object, zone);
                path.key("migrated").set(object, true);
            } else if subnet.is_true("migrated") {
                path.key("migrated").remove(object);
            }
        }
    });
    let effect = match source.object.kind {
        kind if kind == crate::families::legacy::kinds::SHOOT_STATE => {
            "The next restore attempt reads it, and sets the annotation if the destination's extension is v1.50.0 or later."
        }
        _ => {
            "Migrate saves it, and the restore sets the annotation from it. A source extension before v1.50.0 erases it at its next reconcile."
        }
    };
    let description = if layout.has_old_subnet {
        "Record the old subnet's zone in the state."
    } else {
        "Remove the stale zone from the state."
    };
    Some(Fix::new("record-zone", description, effect, [patch]))
}
