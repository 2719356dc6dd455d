//! Small clusters to break, and what a rule says of them.

use crate::support::*;
use serde_json::{Value, json};

pub const MASK: &str = "***HIDDEN***";
pub const SET_LABEL: &str = "machine.openshift.io/cluster-api-machineset";
pub const ROLE_LABEL: &str = "machine.openshift.io/cluster-api-machine-role";
pub const TYPE_LABEL: &str = "machine.openshift.io/instance-type";

fn stored(api_version: &str, kind: &str, name: &str) -> Value {
    json!({
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": name, "namespace": "openshift-machine-api", "uid": name},
    })
}

fn machine_spec() -> Value {
    json!({"providerSpec": {"value": {
        "kind": "AWSMachineProviderConfig",
        "instanceType": "m6i.xlarge",
        "ami": {"id": "ami-1"},
        "placement": {"region": "r1", "availabilityZone": "r1a"},
        "credentialsSecret": {"name": "aws-cloud-credentials"},
        "userDataSecret": {"name": "worker-user-data"},
    }}})
}

fn machine(name: &str, role: &str) -> Value {
    let mut machine = stored("machine.openshift.io/v1beta1", "Machine", name);
    machine["metadata"]["labels"] = json!({ROLE_LABEL: role, TYPE_LABEL: "m6i.xlarge"});
    machine["spec"] = machine_spec();
    machine["status"] = json!({"phase": "Running", "nodeRef": {"name": name}});
    machine
}

/// A running master with etcd's hook, whose Node has its name.
pub fn master(name: &str) -> Value {
    let mut master = machine(name, "master");
    let hook = json!({"name": "EtcdQuorumOperator", "owner": "clusteroperator/etcd"});
    master["spec"]["lifecycleHooks"]["preDrain"] = json!([hook]);
    master
}

pub fn node(name: &str, ready: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "uid": name, "labels": {"node-role.kubernetes.io/master": ""}},
        "status": {"conditions": [{"type": "Ready", "status": ready}]},
    })
}

/// The masters `m0` to `m2`, and then their Nodes.
pub fn control_plane() -> Vec<Value> {
    let names = ["m0", "m1", "m2"];
    [names.map(master), names.map(|name| node(name, "True"))].concat()
}

pub fn control_plane_set(state: &str) -> Value {
    let mut set = stored(
        "machine.openshift.io/v1",
        "ControlPlaneMachineSet",
        "cluster",
    );
    set["spec"] = json!({"state": state, "replicas": 3});
    set
}

pub fn health_check(role: &str) -> Value {
    let mut check = stored("machine.openshift.io/v1beta1", "MachineHealthCheck", role);
    check["spec"]["selector"]["matchLabels"] = json!({ROLE_LABEL: role});
    check
}

/// The MachineSet `workers`, and then its Machines `w1` to `w3`, the oldest first.
pub fn workers() -> Vec<Value> {
    let mut set = stored("machine.openshift.io/v1beta1", "MachineSet", "workers");
    set["spec"] = json!({
        "replicas": 3,
        "selector": {"matchLabels": {SET_LABEL: "workers"}},
        "template": {"metadata": {"labels": {SET_LABEL: "workers"}}, "spec": machine_spec()},
    });
    set["status"] = json!({"replicas": 3});
    let mut objects = vec![set];
    for day in 1..=3 {
        let mut worker = machine(&format!("w{day}"), "worker");
        let metadata = &mut worker["metadata"];
        metadata["labels"][SET_LABEL] = json!("workers");
        metadata["creationTimestamp"] = json!(format!("2026-01-0{day}T00:00:00Z"));
        metadata["ownerReferences"] = json!([{
            "apiVersion": "machine.openshift.io/v1beta1",
            "kind": "MachineSet",
            "name": "workers",
            "uid": "workers",
            "controller": true,
        }]);
        objects.push(worker);
    }
    objects
}

pub fn delete(machine: &mut Value) {
    machine["metadata"]["deletionTimestamp"] = json!("2026-02-01T00:00:00Z");
    machine["status"]["phase"] = json!("Deleting");
}

pub fn audit(objects: &[Value]) -> Value {
    Scratch::with("a.json", as_list(objects)).report("audit a.json --rule mapi")
}

/// The objects as they come when each is exported by name.
pub fn one_by_one(objects: &[Value]) -> String {
    let documents: Vec<String> = objects.iter().map(Value::to_string).collect();
    documents.join("\n---\n")
}

pub fn audit_one_by_one(objects: &[Value]) -> Value {
    Scratch::with("a.yaml", one_by_one(objects)).report("audit a.yaml --rule mapi")
}

/// The rule's findings as `severity name`, or else its status.
pub fn outcome(report: &Value, rule: &str) -> String {
    let own = list(&report["findings"])
        .iter()
        .filter(|finding| finding["rule"] == rule);
    let spell = |finding: &Value| {
        let (severity, name) = (&finding["severity"], &finding["object"]["name"]);
        format!("{} {}", text(severity), text(name))
    };
    let findings: Vec<String> = own.map(spell).collect();
    if findings.is_empty() {
        return text(&check(report, rule)["status"]).to_owned();
    }
    findings.join(", ")
}

pub fn related(finding: &Value) -> Vec<&str> {
    let others = list(&finding["related"]).iter();
    others.map(|other| text(&other["name"])).collect()
}
