//! Some shoots can be restored only from a certain release of their provider's extension on.

use crate::compare::version::Version;
use crate::families::common::kubernetes::DEPLOYMENT;
use crate::families::gardener::controller::{layout, zones};
use crate::families::gardener::extension;
use crate::families::gardener::kinds::{
    CONTROLLER_DEPLOYMENT, CONTROLLER_INSTALLATION, CONTROLLER_REGISTRATION, INFRASTRUCTURE, SEED,
    SHOOT_STATE, SHOOTS, infrastructure, pool, shoot,
};
use crate::families::gardener::shoot::{Shoot, is_being_restored};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Missing, Need, known};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/extension-too-old",
        run_by: RunBy::AuditAndPreflight,
        subjects: SHOOTS,
        evidence: &[
            INFRASTRUCTURE,
            SHOOT_STATE,
            DEPLOYMENT,
            SEED,
            CONTROLLER_REGISTRATION,
            CONTROLLER_INSTALLATION,
            CONTROLLER_DEPLOYMENT,
        ],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The provider extension is too old to restore this shoot",
            cause: "The Azure extension restores the zone annotation only from v1.50.0, and the \
                    OpenStack extension restores server groups only from v1.53.0.",
            consequence: "On Azure the restore drops the annotation whatever the state holds, \
                          and tries to delete a subnet in use. On OpenStack the Worker's restore \
                          fails, because it does not find the pool's server group.",
            remedy: "Upgrade the extension on the seed that will restore, before the move.",
        },
    },
    subjects: |shoot| known::any([zones::is_azure(shoot), is_openstack(shoot)]).map(usize::from),
    causes: &[
        Cause {
            id: "old-subnet",
            test: old_subnet,
        },
        Cause {
            id: "server-group",
            test: server_group,
        },
    ],
};

/// The first release of an extension that restores something.
struct Release {
    provider: &'static str,
    version: Version,
    /// What the shoot has that needs it.
    needed_for: &'static str,
    consequence: &'static str,
    /// For someone who has to check by hand.
    unchecked: Need,
}

const BY_HAND: &str = "Look up the version of the image of gardener-extension-provider-TYPE on \
                       that seed, or add that Deployment to the input.";

const AZURE: Release = Release {
    provider: "azure",
    version: Version(1, 50, 0),
    needed_for: "old subnet",
    consequence: "The restore drops the zone annotation whatever the state holds, and tries to \
                  delete a subnet that is in use.",
    unchecked: Need {
        what: "if the shoot has an old subnet (*-nodes), its seed needs the azure extension \
               v1.50.0 or later, and the input leaves that open",
        how: BY_HAND,
    },
};

const OPENSTACK: Release = Release {
    provider: "openstack",
    version: Version(1, 53, 0),
    needed_for: "server groups",
    consequence: "The Worker's restore fails, because it does not find the pool's server group.",
    unchecked: Need {
        what: "to restore a server group, the seed needs the openstack extension v1.53.0 or later",
        how: BY_HAND,
    },
};

fn is_openstack(shoot: &Shoot) -> Known<bool> {
    let given = shoot.given.clone()?;
    given.map_or(Ok(false), |object| {
        object.is(shoot::PROVIDER, OPENSTACK.provider)
    })
}

fn old_subnet(shoot: &Shoot) -> Known<Faults> {
    let has_no_zones =
        zones::declared_zones(shoot).map(|zones| zones.is_some_and(|all| all.is_empty()));
    if !zones::is_azure(shoot)? || has_no_zones? {
        return Ok(Faults::none());
    }
    if let Err(missing) = layout::require_record(shoot) {
        return Ok(unchecked(shoot, &AZURE, missing));
    }
    let (objects, _) = shoot.on_seeds(INFRASTRUCTURE).split();
    let is_annotated = known::any(objects.into_iter().map(|object| {
        let has_zone = object.get(infrastructure::ZONE).map(|zone| zone.is_some());
        known::all([is_being_restored(object), has_zone])
    }));
    let layouts = layout::layouts(shoot).into_iter();
    let has_old_subnet = known::any(layouts.map(|layout| layout?.has_old_subnet));
    Ok(judge(
        shoot,
        &AZURE,
        known::all([has_old_subnet, known::not(is_annotated)]),
    ))
}

fn server_group(shoot: &Shoot) -> Known<Faults> {
    if !is_openstack(shoot)? {
        return Ok(Faults::none());
    }
    let pools = shoot.pools()?.into_iter();
    let has_group = pools.map(|entry| Ok(entry.get(pool::SERVER_GROUP_POLICY)?.is_some()));
    Ok(judge(shoot, &OPENSTACK, known::any(has_group)))
}

fn judge(shoot: &Shoot, release: &'static Release, is_needed: Known<bool>) -> Faults {
    match known::provided(is_needed, too_old(shoot, release)) {
        Ok(fault) => fault.into(),
        Err(missing) => unchecked(shoot, release, missing),
    }
}

fn unchecked(shoot: &Shoot, release: &'static Release, missing: Missing) -> Faults {
    Faults::none().lacking([missing, release.unchecked.of(shoot.title())])
}

fn too_old(shoot: &Shoot, release: &Release) -> Known<Option<Fault>> {
    let Release {
        provider,
        version: needed,
        needed_for,
        ..
    } = release;
    let (object, seed) = (shoot.object()?, shoot.restoring_seed()?);
    let version = extension::version(shoot, seed, provider)?;
    if version >= *needed {
        return Ok(None);
    }
    let summary = format!(
        "The seed {seed} runs the {provider} extension {version}, and restoring the shoot's \
         {needed_for} needs {needed}"
    );
    let remedy = format!("Upgrade the extension on {seed} to {needed} or later, before the move.");
    let fault = Fault::new(shoot.on_move(), object, summary);
    Ok(Some(fault.consequence(release.consequence).remedy(remedy)))
}
