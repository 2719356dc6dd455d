use super::Move;
use crate::families::gardener::Check;
use crate::families::gardener::{Embedded, SHOOTS};
use crate::families::legacy::Missing;
use crate::families::legacy::compare::{quantity, selector};
use crate::families::legacy::model::{Json, Kind, Role};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use serde_json::Value;

pub const RULE: Rule<Check> = Rule {
    id: "cpm/seed-not-eligible",
    subjects: SHOOTS,
    evidence: &[
        crate::families::legacy::kinds::SEED,
        crate::families::legacy::kinds::CLOUD_PROFILE,
        crate::families::legacy::kinds::NAMESPACED_CLOUD_PROFILE,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Move(|plan, outcome| plan.before_restore(outcome, check)),
    explanation: Explanation {
        title: "The destination may not host this shoot",
        cause: "A taint, an access restriction, its capacity, the CloudProfile's seed selector or its zones rule it out. Each earlier `go` of the same run takes one of its slots.",
        consequence: "Admission refuses the binding. For zones that the seed lacks, it admits the move and the restore then fails.",
        remedy: "Choose another destination, or change the Seed or the Shoot so that they fit.",
    },
};

fn check(plan: &Move, outcome: &mut Outcome) -> Decided {
    let (shoot, seed, name) = (
        plan.object()?,
        plan.destination()?,
        plan.destination_name()?,
    );
    let tolerates = |taint: &Value| {
        shoot.items("spec.tolerations").iter().any(|own| {
            own["key"] == taint["key"] && (!taint.has("value") || own["value"] == taint["value"])
        })
    };
    let taints = seed.items("spec.taints").iter();
    plan.report_faults(
        taints.map(|taint| {
            (
                !tolerates(taint),
                format!(
                    "The Shoot does not tolerate the taint {} of {name}",
                    taint.text("key")
                ),
            )
        }),
        outcome,
    )?;
    let supported = seed.words("spec.accessRestrictions", "name");
    let restrictions = shoot.words("spec.accessRestrictions", "name").into_iter();
    plan.report_faults(
        restrictions.map(|wanted| {
            (
                !supported.contains(&wanted),
                format!("{name} lacks the access restriction {wanted}"),
            )
        }),
        outcome,
    )?;
    plan.report_faults(zone_faults(plan, shoot, seed, name), outcome)?;
    for decided in [
        capacity(plan, seed, name, outcome),
        live_migration(plan, shoot, seed, outcome),
        seed_selector(plan, shoot, seed, outcome),
    ] {
        decided.unwrap_or_else(|missing| outcome.skip(missing));
    }
    Ok(())
}

fn capacity(plan: &Move, seed: Embedded, name: &str, outcome: &mut Outcome) -> Decided {
    let Some(slots) =
        quantity::nanos(seed.at("status.allocatable.shoots")).map(|nanos| nanos / quantity::ONE)
    else {
        return Ok(());
    };
    let is_full = plan.others_on_destination as i128 >= slots;
    plan.report_faults(
        [(
            is_full,
            format!(
                "All {slots} slots of {name} are taken, counting the shoots cleared before this one"
            ),
        )],
        outcome,
    )?;
    let every_shoot_is_known =
        plan.shoot
            .gardens()
            .iter()
            .any(|garden| garden.is_complete(crate::families::legacy::kinds::SHOOT, None))
            || plan.shoot.with_role(Role::DestinationSeed).any(|seed| {
                seed.is_complete(crate::families::legacy::kinds::GARDENER_CLUSTER, None)
            });
    match is_full || every_shoot_is_known {
        true => Ok(()),
        false => Err(format!("the shoots already on {name} cannot be counted (it takes the Shoots of every project, or --destination-seed)").into()),
    }
}

fn zone_faults(plan: &Move, shoot: Embedded, seed: Embedded, name: &str) -> [(bool, String); 3] {
    let zones = seed.words("spec.provider.zones", "");
    let pinned = shoot.words("spec.controlPlane.zones", "");
    let tolerates_zone =
        shoot.text("spec.controlPlane.highAvailability.failureTolerance.type") == "zone";
    let pool_zones: Vec<&str> = plan
        .shoot
        .pools()
        .iter()
        .flat_map(|pool| pool.words("zones", ""))
        .collect();
    let enforced = pinned.is_empty()
        && !tolerates_zone
        && seed.text("spec.settings.zoneSelection.mode") == "Enforce";
    [
        (
            tolerates_zone && zones.len() < 3,
            format!(
                "The control plane tolerates a zone failure, but {name} has fewer than 3 zones"
            ),
        ),
        (
            !zones.is_empty() && pinned.iter().any(|zone| !zones.contains(zone)),
            format!("The control plane is pinned to a zone that {name} lacks"),
        ),
        (
            !zones.is_empty() && enforced && !pool_zones.iter().any(|zone| zones.contains(zone)),
            format!("{name} enforces zone selection, and has none of the worker pools' zones"),
        ),
    ]
}

fn live_migration(plan: &Move, shoot: Embedded, seed: Embedded, outcome: &mut Outcome) -> Decided {
    if shoot.annotation("migration.gardener.cloud/live-migrate") != "true" {
        return Ok(());
    }
    let faults = [
        (
            !shoot.has("spec.controlPlane.highAvailability"),
            "A live migration needs a highly available control plane",
        ),
        (
            plan.shoot.is_hibernated(),
            "A hibernated shoot cannot be migrated live",
        ),
    ];
    plan.report_faults(faults, outcome)?;
    let differ = plan.source()?.at("spec.provider.type") != seed.at("spec.provider.type");
    plan.report_faults(
        [(differ, "A live migration needs seeds of one provider type")],
        outcome,
    )
}

fn seed_selector(plan: &Move, shoot: Embedded, seed: Embedded, outcome: &mut Outcome) -> Decided {
    let selector = cloud_profile(plan, shoot)?.at("seedSelector");
    let types = selector.words("providerTypes", "");
    let admitted = selector::matches_map(selector, seed.at("metadata.labels"))
        && (types.is_empty()
            || types.contains(&"*")
            || types.contains(&seed.text("spec.provider.type")));
    plan.report_faults(
        [(
            !admitted,
            format!(
                "The CloudProfile's seedSelector does not admit {}",
                seed.text("metadata.name")
            ),
        )],
        outcome,
    )
}

/// The spec of the shoot's CloudProfile.
fn cloud_profile<'w>(plan: &Move<'_, 'w>, shoot: Embedded) -> Result<&'w Value, Missing> {
    let name = shoot
        .word("spec.cloudProfile.name")
        .unwrap_or(shoot.text("spec.cloudProfileName"));
    let own = match shoot.text("spec.cloudProfile.kind") {
        "NamespacedCloudProfile" => plan
            .shoot
            .garden_object(
                crate::families::legacy::kinds::NAMESPACED_CLOUD_PROFILE,
                &plan.shoot.namespace,
                name,
            )
            .map(|object| object.at("status.cloudProfileSpec")),
        _ => plan
            .shoot
            .garden_object(crate::families::legacy::kinds::CLOUD_PROFILE, "", name)
            .map(|object| object.at("spec")),
    };
    let copy = || {
        plan.shoot
            .clusters()
            .map(|(_, object)| object.at("spec.cloudProfile.spec"))
            .find(|spec| !spec.is_null())
    };
    own.filter(|spec| !spec.is_null()).or_else(copy).ok_or_else(|| {
        format!("the CloudProfile {name} is not in the input (give --garden, with its CloudProfiles)").into()
    })
}
