//! What the webhooks turn down. The SSH key, the disks' types and the diagnostics are left to the
//! server.

use crate::compare::version::Version;
use crate::families::capz::controller::{Form, Pool, Spec, Survey, is_set};
use crate::families::capz::kinds::{AZURE_MACHINE_POOL, MACHINE_POOL, image, owner, pool};
use crate::model::{Field, Int, Known, Missing, View, Write, known};
use std::ops::RangeInclusive;

/// The webhook's objection, if it has one.
type Objection = Known<Option<String>>;

pub fn refusal(write: Write) -> Objection {
    let Write { old, new, .. } = write;
    let objections = if new.kind() == AZURE_MACHINE_POOL {
        of_pool(&Survey::new(write.world, write.cluster).pool(new), old)
    } else if new.kind() == MACHINE_POOL {
        vec![moves_cluster(old, new), version(new), bootstrap(new)]
    } else {
        return Ok(None);
    };
    let (found, mut doubts) = known::partition(objections);
    if !found.is_empty() {
        return Ok(Some(format!(
            "the webhook refuses it: {}",
            found.join("; ")
        )));
    }
    // A hidden value of a stored object was admitted once, and an edit of one is unknown anyway.
    if old.is_some() {
        doubts.retain(|missing| !matches!(missing, Missing::Masked(_) | Missing::Withheld(_)));
    }
    doubts.pop().map_or(Ok(None), Err)
}

fn of_pool(pool: &Pool, old: Option<View>) -> Vec<Objection> {
    let (view, version) = (pool.view, pool.controller.version());
    let since = |first: Version| version.clone().map(|version| version >= first);
    let is_zero = |field| view.is(field, "0");
    let has_interfaces = view.each(pool::INTERFACE).map(|all| !all.is_empty());
    let has_subnet = view.get(pool::SUBNET).map(|subnet| subnet.is_some());
    vec![
        image(pool),
        object_if(
            known::all([is_zero(pool::MAX_SURGE), is_zero(pool::MAX_UNAVAILABLE)]),
            "maxSurge and maxUnavailable may not both be 0",
        ),
        object_if(
            known::all([has_interfaces, has_subnet]),
            "subnetName may not stand beside networkInterfaces, where the first apply moved it. \
             Write networkInterfaces in the manifest",
        ),
        outside(view, pool::TERMINATE_TIMEOUT, 5..=15),
        known::provided(
            since(Version(1, 16, 0)),
            outside(view, pool::OS_DISK_SIZE, 1..=2048),
        ),
        user_identities(view),
        role(old, view),
        flexible(pool),
        known::provided(since(Version(1, 25, 0)), bootstrap_extension(old, view)),
    ]
}

fn object_if(holds: Known<bool>, objection: &str) -> Objection {
    Ok(holds?.then(|| objection.to_owned()))
}

fn image(pool: &Pool) -> Objection {
    match pool.spec()? {
        Spec::Invalid(why) => Ok(Some(format!("spec.template.image {why}"))),
        Spec::Given(own) if own.form == Form::Id => object_if(
            own.view.is(image::ID, ""),
            "spec.template.image.id is empty",
        ),
        _ => Ok(None),
    }
}

fn outside(view: View, field: Field<Int>, range: RangeInclusive<i64>) -> Objection {
    let wrong = view.get(field)?.filter(|number| !range.contains(number));
    let (path, least, most) = (field.pattern(), range.start(), range.end());
    Ok(wrong.map(|number| format!("{path} is {number}, and must be from {least} to {most}")))
}

fn user_identities(pool: View) -> Objection {
    let has_identities = !pool.each(pool::USER_IDENTITY)?.is_empty();
    object_if(
        Ok(pool.is(pool::IDENTITY, "UserAssigned")? != has_identities),
        "identity: UserAssigned and userAssignedIdentities need each other",
    )
}

fn role(old: Option<View>, new: View) -> Objection {
    if !new.is(pool::IDENTITY, "SystemAssigned")? {
        return object_if(
            new.has(pool::ROLE),
            "systemAssignedIdentityRole needs identity: SystemAssigned",
        );
    }
    let Some(name) = old.map_or(Ok(None), |old| old.get(pool::ROLE_NAME))? else {
        return Ok(None);
    };
    object_if(
        known::not(new.is(pool::ROLE_NAME, name)),
        "systemAssignedIdentityRole.name may not change",
    )
}

fn flexible(pool: &Pool) -> Objection {
    if !pool.is_flexible()? {
        return Ok(None);
    }
    let Some(owner) = pool.owner.clone()? else {
        return Ok(None);
    };
    let version = owner.get(owner::VERSION)?.and_then(Version::parse);
    object_if(
        Ok(version.is_some_and(|version| version < Version(1, 26, 0))),
        "orchestrationMode: Flexible needs a MachinePool of Kubernetes v1.26.0 or later",
    )
}

fn bootstrap_extension(old: Option<View>, new: View) -> Objection {
    let earlier = old.map_or(Ok(None), |old| old.get(pool::NO_BOOTSTRAP_EXTENSION))?;
    object_if(
        Ok(earlier.is_some() && new.get(pool::NO_BOOTSTRAP_EXTENSION)? != earlier),
        "disableVMBootstrapExtension may not change once it is set",
    )
}

fn moves_cluster(old: Option<View>, new: View) -> Objection {
    let earlier = old.map_or(Ok(None), |old| old.get(owner::CLUSTER_NAME))?;
    object_if(
        Ok(earlier.is_some() && new.get(owner::CLUSTER_NAME)? != earlier),
        "spec.clusterName may not change",
    )
}

fn version(owner: View) -> Objection {
    let Some(text) = owner.get(owner::VERSION)? else {
        return Ok(None);
    };
    let numbers = text.split(['-', '+']).next().unwrap_or_default();
    let is_canonical = Version::parse(text).is_some_and(|version| version.to_string() == numbers);
    object_if(
        Ok(!is_canonical),
        "spec.template.spec.version must be vX.Y.Z, with an optional suffix",
    )
}

fn bootstrap(owner: View) -> Objection {
    let has_source = known::any([
        is_set(owner, owner::BOOTSTRAP_CONFIG),
        is_set(owner, owner::BOOTSTRAP_SECRET),
    ]);
    object_if(
        known::not(has_source),
        "bootstrap needs a configRef or a dataSecretName",
    )
}
