//! What counts as a change in an OpenShift cluster, and which Machine succeeds which.

use super::sides::*;
use crate::support::*;
use serde_json::{Value, json};

const SPEC: &str = "/spec/providerSpec/value";
const SET: &str = "ControlPlaneMachineSet";

#[test]
fn heartbeats_defaults_and_other_spellings_are_noise() {
    let report = report_on("nothing-but-noise");
    assert_same(&report);
    assert_eq!(report["compared"], 4);
}

#[test]
fn the_boot_image_unknown_keys_and_empty_labels_count() {
    let mut sides = Sides::demo();
    sides
        .new
        .set("Machine", "7xk2p", &format!("{SPEC}/ami/id"), "ami-1");
    sides
        .new
        .set("Machine", "7xk2p", &format!("{SPEC}/novel"), 1);
    sides.new.set(
        "Machine",
        "7xk2p",
        &format!("{SPEC}/spotMarketOptions"),
        json!({}),
    );
    sides
        .new
        .set("Machine", "7xk2p", "/metadata/labels/spare", "");
    sides.new.set("Machine", "7xk2p", "/status/phase", "Failed");
    sides
        .new
        .set("Machine", "7xk2p", "/status/errorMessage", "gone");
    sides
        .new
        .set("Node", "7xk2p", "/metadata/labels/spare", "x");
    let paths = [
        "metadata.labels.spare",
        "ami.id",
        "novel",
        "spotMarketOptions",
        "status.phase",
    ];
    let wanted = paths.map(|path| format!("demo-worker-a-7xk2p {path}"));
    assert_eq!(changes(&sides.report()), wanted);
}

#[test]
fn failure_domains_are_in_no_order() {
    let place = "/spec/template/machines_v1beta1_machine_openshift_io/failureDomains";
    let domains = |zones: [&str; 2]| {
        let aws = zones.map(|zone| json!({"placement": {"availabilityZone": zone}}));
        json!({"platform": "AWS", "aws": aws})
    };
    let mut sides = Sides::demo();
    sides.old.set(SET, "", place, domains(["a", "b"]));
    sides.new.set(SET, "", place, domains(["b", "a"]));
    assert_same(&sides.report());
    sides.new.set(SET, "", place, domains(["c", "a"]));
    let report = sides.report();
    let difference = &report["changes"][0]["differences"][0];
    assert!(text(&difference["path"]).ends_with("aws[0].placement.availabilityZone"));
    assert_eq!([&difference["before"], &difference["after"]], ["b", "c"]);
}

#[test]
fn masters_find_their_successors_by_index() {
    let report = report_on("template-edit-replaced-the-masters");
    let wanted = [
        "0 pine-3d8kx-master-w4n7q-0",
        "1 pine-3d8kx-master-b9c2d-1",
        "2 pine-3d8kx-master-m5x8t-2",
    ];
    assert_eq!(
        machines(&report),
        wanted.map(|end| format!("replace pine-3d8kx-master-{end}"))
    );
    let first = &report["machines"][0];
    assert_eq!(
        first["because"],
        json!(["spec.providerSpec.value.instanceType"])
    );
    assert_eq!(first["pool"], Value::Null);
    assert_eq!(report["headline"], "1 edit replaced 3 masters.");
}

#[test]
fn workers_pair_within_their_set_and_the_rest_came_or_went() {
    let mut sides = Sides::demo();
    sides.new.copy("Machine", "7xk2p", "demo-worker-a-b");
    sides.new.copy("Machine", "7xk2p", "demo-worker-a-c");
    sides.new.set(
        "Machine",
        "9qd4w",
        "/metadata/deletionTimestamp",
        "2026-01-01T00:00:00Z",
    );
    let report = sides.report();
    let wanted = [
        "replace demo-worker-a-9qd4w demo-worker-a-b",
        "create demo-worker-a-c",
    ];
    assert_eq!(machines(&report), wanted);
    assert_eq!(report["machines"][0]["pool"], "demo-worker-a");
    assert_eq!(report["machines"][0]["because"], json!([]));
    assert_eq!(changes(&report), [""; 0]);
}

#[test]
fn a_machine_that_was_already_leaving_is_left_out() {
    let mut sides = Sides::demo();
    sides.old.set(
        "Machine",
        "9qd4w",
        "/metadata/deletionTimestamp",
        "2026-01-01T00:00:00Z",
    );
    sides.new.remove("Machine", "9qd4w");
    assert_same(&sides.report());
}

#[test]
fn the_same_name_with_another_vm_went_and_came() {
    let mut sides = Sides::demo();
    sides
        .old
        .set("Machine", "master-1", "/spec/providerID", Value::Null);
    sides
        .new
        .set("Machine", "master-1", "/spec/providerID", "aws:///a/i-2");
    assert_eq!(changes(&sides.report()), ["demo-master-1 spec.providerID"]);
    sides
        .old
        .set("Machine", "master-1", "/spec/providerID", "aws:///a/i-1");
    let report = sides.report();
    assert_eq!(machines(&report), ["replace demo-master-1 demo-master-1"]);
    assert_eq!(changes(&report), [""; 0]);
}

#[test]
fn cluster_apis_copies_are_left_out() {
    let mut sides = Sides::demo();
    let mirror = |name: &str| {
        let metadata = json!({"name": name, "namespace": "openshift-cluster-api"});
        json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Machine", "metadata": metadata, "spec": {}})
    };
    sides.old.0.push(mirror("a"));
    sides.new.0.push(mirror("b"));
    assert_same(&sides.report());
}

#[test]
fn a_master_that_the_set_still_counts_was_not_deleted() {
    let mut sides = Sides::demo();
    sides.new.remove("Machine", "master-2");
    sides.new.set(SET, "", "/status/replicas", 2);
    assert_eq!(machines(&sides.report()), ["delete demo-master-2"]);
    sides.new.set(SET, "", "/status/replicas", 3);
    assert_same(&sides.report());
    sides.run("").says("nothing is said of demo-master-2");
}

fn with_a_drifting_master() -> Sides {
    let mut sides = Sides::demo();
    sides.old.set(
        "Machine",
        "master-1",
        &format!("{SPEC}/instanceType"),
        "m6i.4xlarge",
    );
    sides
}

fn resolved(report: &Value) -> Vec<&str> {
    let findings = list(&report["resolved"]).iter();
    findings.map(|finding| text(&finding["rule"])).collect()
}

#[test]
fn only_findings_that_are_new_or_altered_are_reported() {
    let mut sides = with_a_drifting_master();
    sides.new = sides.old.clone();
    let report = sides.run("-o json").expect(0).json();
    assert_eq!([&report["findings"], &report["resolved"]], [&json!([]); 2]);
    sides.run("").says("that OLD has too");
    sides.new.set(
        "Machine",
        "master-1",
        &format!("{SPEC}/instanceType"),
        "m6i.8xlarge",
    );
    let report = sides.run("-o json").expect(1).json();
    assert_eq!(finding(&report, "cpms/template-drift")["severity"], "error");
}

#[test]
fn a_finding_is_resolved_only_where_new_could_show_it() {
    let is_resolved = |edit: &dyn Fn(&mut State)| {
        let mut sides = with_a_drifting_master();
        edit(&mut sides.new);
        resolved(&sides.report()).contains(&"cpms/template-drift")
    };
    assert!(is_resolved(&|_| {}));
    assert!(!is_resolved(&|new| new.remove(SET, "")));
    assert!(!is_resolved(&|new| new.remove("Machine", "")));
    assert!(!is_resolved(&|new| {
        new.set("Machine", "master-1", &format!("{SPEC}/instanceType"), MASK);
    }));
}

#[test]
fn a_finding_outside_the_scope_of_a_dump_is_not_resolved() {
    let mut sides = with_a_drifting_master();
    sides.new = sides.old.clone();
    let scratch = sides.scratch();
    scratch
        .drift("collect new.json -n elsewhere --archive scoped.tar.gz")
        .says("Wrote");
    assert_eq!(
        resolved(&scratch.report("diff old.json scoped.tar.gz")),
        [""; 0]
    );
}
