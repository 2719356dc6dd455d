//! The example cluster of the docs, and ways to change it.

use crate::support::*;
use serde_json::{Value, json};

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const WORKERS: &str = "demo-worker-a";

pub fn objects() -> Vec<Value> {
    objects_under(&repository("docs/plan-example/cluster.yaml"))
}

pub fn resize() -> String {
    std::fs::read_to_string(repository("docs/plan-example/resize.yaml")).unwrap()
}

pub fn object(kind: &str) -> Value {
    let mut objects = objects().into_iter();
    objects.find(|object| object["kind"] == kind).unwrap()
}

/// The cluster as `state.json`, with these objects added or put in their namesakes' place.
pub fn state_with(changed: &[Value]) -> Scratch {
    let is_same = |a: &Value, b: &Value| {
        a["kind"] == b["kind"] && a["metadata"]["name"] == b["metadata"]["name"]
    };
    let mut objects = objects();
    objects.retain(|object| !changed.iter().any(|other| is_same(object, other)));
    Scratch::with("state.json", as_list(&[&objects, changed].concat()))
}

/// A manifest of the workers' MachineSet with only this spec.
pub fn workers(spec: Value) -> Value {
    json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "MachineSet",
        "metadata": {"name": WORKERS, "namespace": "openshift-machine-api"},
        "spec": spec,
    })
}

/// The object as `kubectl apply` of itself leaves it.
pub fn applied(mut object: Value) -> Value {
    object["metadata"]["annotations"][LAST_APPLIED] = object.to_string().into();
    object
}

pub fn plan(scratch: &Scratch, arguments: &str) -> Done {
    scratch.drift(&format!("plan --against state.json {arguments}"))
}

pub fn apply(scratch: &Scratch, manifests: &[Value], arguments: &str) -> Done {
    scratch.write("change.json", as_list(manifests));
    plan(scratch, &format!("-f change.json -o json {arguments}"))
}

/// `[path, before, after]` of the first change.
pub fn differences(report: &Value) -> Value {
    let all = list(&report["changes"][0]["differences"]).iter();
    all.map(|one| json!([one["path"], one["before"], one["after"]]))
        .collect()
}

/// `action name` of each entry.
pub fn actions(entries: &Value) -> Vec<String> {
    let line = |entry: &Value| {
        format!(
            "{} {}",
            text(&entry["action"]),
            text(&entry["object"]["name"])
        )
    };
    list(entries).iter().map(line).collect()
}
