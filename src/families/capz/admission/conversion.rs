//! Cluster API's conversion from v1beta1 to v1beta2. From v1.11 an export has the newer version,
//! while manifests, CAPZ's templates among them, keep the older.

use crate::families::capz::kinds::{CAPI_CLUSTER, MACHINE_POOL, capi_cluster, owner};
use crate::model::{Json, Path, View, split_api_version};
use jiff::SignedDuration;
use serde_json::{Value, json};

const TIMEOUTS: [&str; 3] = [
    owner::DRAIN_TIMEOUT.pattern(),
    owner::DETACH_TIMEOUT.pattern(),
    owner::DELETION_TIMEOUT.pattern(),
];

/// The manifest in the stored object's version. A Cluster's topology is not converted.
pub fn converted(manifest: &Value, stored: View) -> Option<Value> {
    if manifest["apiVersion"] != "cluster.x-k8s.io/v1beta1" || stored.version() != "v1beta2" {
        return None;
    }
    let mut value = manifest.clone();
    let references = if stored.kind() == MACHINE_POOL {
        move_timings(&mut value)?;
        [owner::INFRASTRUCTURE, owner::BOOTSTRAP_CONFIG].map(|field| field.pattern())
    } else if stored.kind() == CAPI_CLUSTER && !manifest.has("spec.topology") {
        [capi_cluster::INFRASTRUCTURE, capi_cluster::CONTROL_PLANE].map(|field| field.pattern())
    } else {
        return None;
    };
    for path in references.map(Path::from) {
        let old = path.read(manifest);
        if old.is_object() {
            let group = split_api_version(old.word("apiVersion")?).0;
            let (kind, name) = (old.word("kind")?, old.word("name")?);
            path.set(
                &mut value,
                json!({"apiGroup": group, "kind": kind, "name": name}),
            );
        }
    }
    value["apiVersion"] = "cluster.x-k8s.io/v1beta2".into();
    Some(value)
}

fn move_timings(pool: &mut Value) -> Option<()> {
    if let Some(seconds) = Path::from(owner::MIN_READY.pattern()).remove(pool) {
        Path::from(owner::MACHINE_MIN_READY.pattern()).put(pool, seconds);
    }
    for place in TIMEOUTS {
        let Some(timeout) = Path::from(place).remove(pool) else {
            continue;
        };
        let duration: SignedDuration = timeout.as_str()?.parse().ok()?;
        let key = format!("{}Seconds", place.rsplit('.').next()?);
        Path::from(owner::DELETION.pattern())
            .key(&key)
            .set(pool, duration.as_secs());
    }
    Some(())
}
