//! The webhooks' defaults, so that a manifest which leaves them out is no edit.

use crate::families::capz::fixes::put_all;
use crate::families::capz::kinds::{
    AZURE_MACHINE_POOL, MACHINE_POOL, interface, object_ref, owner, pool,
};
use crate::model::{Assume, Field, Known, Patch, Path, Text, View, Write};
use serde_json::{Value, json};

/// The values to write. Null removes one.
type Values = Vec<(Path, Value)>;

pub fn defaults(write: Write) -> Option<Patch> {
    let new = write.new;
    let groups = if new.kind() == AZURE_MACHINE_POOL {
        vec![diagnostics(new), network(new)]
    } else if new.kind() == MACHINE_POOL {
        vec![version(new), replicas(write), namespaces(new)]
    } else {
        return None;
    };
    let why = "a value that is not known stays so, and an edit of it is unknown";
    let values = groups
        .into_iter()
        .flat_map(|group| group.or_assume(Vec::new(), why));
    Some(put_all(new, values.collect()))
}

fn diagnostics(pool: View) -> Known<Values> {
    if pool.has(pool::BOOT_DIAGNOSTICS)? {
        return Ok(Vec::new());
    }
    let managed = json!({"storageAccountType": "Managed"});
    Ok(vec![(pool.path_of(pool::BOOT_DIAGNOSTICS), managed)])
}

fn network(pool: View) -> Known<Values> {
    let interfaces = pool.each(pool::INTERFACE)?;
    let (subnet, accelerated) = (pool.get(pool::SUBNET)?, pool.get(pool::ACCELERATED)?);
    if interfaces.is_empty() {
        let first = pool.path_of(pool::INTERFACES).index(0);
        return Ok(vec![
            (first.join(interface::ADDRESSES.pattern()), 1.into()),
            (first.key("subnetName"), subnet.into()),
            (first.key("acceleratedNetworking"), accelerated.into()),
            (pool.path_of(pool::SUBNET), Value::Null),
            (pool.path_of(pool::ACCELERATED), Value::Null),
        ]);
    }
    let mut values = Vec::new();
    // With both spellings, the webhook leaves the interfaces alone.
    if subnet.is_none() && accelerated.is_none() {
        for own in interfaces {
            if own.get(interface::ADDRESSES)?.unwrap_or(0) == 0 {
                values.push((own.path_of(interface::ADDRESSES), 1.into()));
            }
        }
    }
    Ok(values)
}

fn version(owner: View) -> Known<Values> {
    let bare = owner
        .get(owner::VERSION)?
        .filter(|version| !version.starts_with('v'));
    let with_prefix = |bare| (owner.path_of(owner::VERSION), format!("v{bare}").into());
    Ok(bare.map(with_prefix).into_iter().collect())
}

/// Replicas that are left out become 1, unless the autoscaler's annotations give a range.
fn replicas(Write { old, new, .. }: Write) -> Known<Values> {
    if new.has(owner::REPLICAS)? {
        return Ok(Vec::new());
    }
    let bound = |field: Field<Text>| -> Known<Option<i64>> {
        Ok(new.get(field)?.and_then(|text| text.parse().ok()))
    };
    let mut replicas = 1;
    if let Some((least, most)) = bound(owner::MIN_SIZE)?.zip(bound(owner::MAX_SIZE)?) {
        let earlier = old.map_or(Ok(None), |old| old.get(owner::REPLICAS))?;
        replicas = earlier.unwrap_or(least).min(most).max(least);
    }
    Ok(vec![(new.path_of(owner::REPLICAS), replicas.into())])
}

/// In v1beta1, a reference has a namespace.
fn namespaces(owner: View) -> Known<Values> {
    let mut values = Vec::new();
    if owner.version() != "v1beta1" || owner.namespace().is_empty() {
        return Ok(values);
    }
    for field in [owner::INFRASTRUCTURE, owner::BOOTSTRAP_CONFIG] {
        if let Some(target) = owner.get(field)?
            && target.get(object_ref::NAMESPACE)?.is_none()
        {
            values.push((
                target.path_of(object_ref::NAMESPACE),
                owner.namespace().into(),
            ));
        }
    }
    Ok(values)
}
