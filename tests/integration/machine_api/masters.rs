//! `mapi/master-unavailable` and `mapi/master-not-replaced`.

use super::fixtures::*;
use crate::support::*;
use serde_json::{Value, json};

const DOWN: &str = "mapi/master-unavailable";
const STUCK: &str = "mapi/master-not-replaced";

fn stop(master: &mut Value) {
    master["metadata"]["annotations"]["machine.openshift.io/instance-state"] = json!("STOPPED");
}

#[test]
fn a_healthy_control_plane_passes_only_with_all_its_masters_and_nodes() {
    let cluster = control_plane();
    assert_eq!(outcome(&audit(&cluster), DOWN), "passed");
    assert_eq!(outcome(&audit(&cluster), STUCK), "passed");
    assert_eq!(outcome(&audit(&cluster[..3]), DOWN), "skipped");
    assert_eq!(outcome(&audit_one_by_one(&cluster[..4]), DOWN), "skipped");
    assert_eq!(outcome(&audit_one_by_one(&cluster[1..]), DOWN), "skipped");
}

#[test]
fn a_failed_master_is_a_warning_once_three_nodes_are_ready_without_it() {
    let mut cluster = control_plane();
    cluster[1]["status"]["phase"] = json!("Failed");
    cluster[1]["status"]["errorMessage"] = json!("the instance is gone");
    cluster[4] = node("m1", "Unknown");
    cluster.extend([health_check("master"), health_check("worker")]);
    let report = audit(&cluster);
    assert_eq!(outcome(&report, DOWN), "error m1");
    assert!(text(&finding(&report, DOWN)["summary"]).ends_with("the instance is gone"));
    assert_eq!(related(finding(&report, DOWN)), ["m1", "master"]);

    cluster.extend([master("m3"), node("m3", "True")]);
    assert_eq!(outcome(&audit(&cluster), DOWN), "warning m1");
}

#[test]
fn a_stopped_instance_counts_unless_its_node_is_ready() {
    let mut cluster = control_plane();
    stop(&mut cluster[2]);
    assert_eq!(outcome(&audit(&cluster), DOWN), "passed");
    assert_eq!(outcome(&audit(&cluster[..3]), DOWN), "error m2");
    cluster[5] = node("m2", MASK);
    assert_eq!(outcome(&audit(&cluster), DOWN), "skipped");
}

#[test]
fn a_new_master_is_reported_only_if_its_creation_fails() {
    let mut cluster = control_plane();
    cluster.push(master("m3"));
    stop(&mut cluster[6]);
    cluster[6]["status"] = json!({"phase": "Provisioning"});
    assert_eq!(outcome(&audit(&cluster), DOWN), "passed");
    let failure = json!({"type": "MachineCreated", "status": "False", "message": "no quota"});
    cluster[6]["status"]["providerStatus"]["conditions"] = json!([failure]);
    assert_eq!(outcome(&audit(&cluster), DOWN), "warning m3");
}

#[test]
fn an_unready_node_is_an_error_once_the_set_is_unavailable() {
    let mut cluster = control_plane();
    cluster[3] = node("m0", "False");
    cluster.push(control_plane_set("Active"));
    assert_eq!(outcome(&audit(&cluster), DOWN), "warning m0");
    cluster[6]["status"]["conditions"] = json!([{"type": "Available", "status": "False"}]);
    assert_eq!(outcome(&audit(&cluster), DOWN), "error m0");
}

#[test]
fn nobody_is_told_to_delete_a_clusters_only_master() {
    let infrastructure = json!({
        "apiVersion": "config.openshift.io/v1",
        "kind": "Infrastructure",
        "metadata": {"name": "cluster"},
        "status": {"controlPlaneTopology": "SingleReplica"},
    });
    let mut cluster = vec![master("m0"), node("m0", "True"), infrastructure];
    assert_eq!(outcome(&audit_one_by_one(&cluster), DOWN), "passed");
    cluster[1] = node("m0", "Unknown");
    let report = audit(&cluster);
    assert!(text(&finding(&report, DOWN)["remedy"]).contains("Do not delete the Machine"));
}

#[test]
fn a_deleted_master_needs_something_that_replaces_it() {
    let mut cluster = control_plane();
    delete(&mut cluster[0]);
    let beside = |more: Value| outcome(&audit(&[cluster.clone(), vec![more]].concat()), STUCK);
    let mut leaving_set = control_plane_set("Active");
    delete(&mut leaving_set);
    assert_eq!(beside(control_plane_set("Active")), "passed");
    assert_eq!(beside(control_plane_set("Inactive")), "error m0");
    assert_eq!(beside(control_plane_set(MASK)), "skipped");
    assert_eq!(beside(leaving_set), "error m0");
    assert_eq!(beside(master("m3")), "passed");

    assert_eq!(outcome(&audit(&cluster), STUCK), "error m0");
    assert_eq!(outcome(&audit(&cluster[..2]), STUCK), "skipped");
    cluster[1]["metadata"]["ownerReferences"] = json!([{"kind": "ControlPlaneMachineSet"}]);
    assert_eq!(outcome(&audit(&cluster), STUCK), "passed");
    assert_eq!(outcome(&audit(&cluster[..3]), STUCK), "skipped");
}

#[test]
fn the_hook_is_to_be_removed_only_from_one_dead_master_beside_a_healthy_majority() {
    let advice = |cluster: &[Value]| text(&finding(&audit(cluster), STUCK)["remedy"]).to_owned();
    let mut cluster = control_plane();
    delete(&mut cluster[0]);
    assert!(advice(&cluster).contains("Leave the hook"));

    cluster.push(control_plane_set("Active"));
    cluster[3] = node("m0", "Unknown");
    assert_eq!(outcome(&audit(&cluster), STUCK), "warning m0");
    assert!(advice(&cluster).contains("Only then remove the hook"));

    cluster[4] = node("m1", "Unknown");
    assert!(advice(&cluster).contains("Leave the hook"));
    cluster[4] = node("m1", MASK);
    assert!(!advice(&cluster).contains("remove the hook"));
}

#[test]
fn nobody_is_told_to_delete_a_master_once_the_majority_is_down() {
    let advice = |cluster: &[Value]| text(&finding(&audit(cluster), DOWN)["remedy"]).to_owned();
    let mut cluster = control_plane();
    cluster[3] = node("m0", "Unknown");
    assert!(advice(&cluster).contains("To replace the master"));
    cluster[4] = node("m1", "Unknown");
    assert!(advice(&cluster).contains("Delete no Machine"));

    cluster[..2].iter_mut().for_each(stop);
    assert!(advice(&cluster[..3]).contains("Delete no Machine"));
}

#[test]
fn a_stopped_instance_is_reported_when_the_nodes_cannot_be_read() {
    let mut cluster = control_plane();
    stop(&mut cluster[2]);
    let scratch = Scratch::with("input/a.json", as_list(&cluster[..3]));
    scratch.write(
        "input/cut.yaml",
        "apiVersion: v1\nkind: Node\nmetadata: {name: [\n",
    );
    assert_eq!(outcome(&scratch.report("audit input"), DOWN), "error m2");
}

#[test]
fn the_hook_stays_on_a_master_whose_node_runs_and_on_two_that_leave_together() {
    let advice = |cluster: &[Value]| text(&finding(&audit(cluster), STUCK)["remedy"]).to_owned();
    let mut cluster = control_plane();
    cluster.push(control_plane_set("Active"));
    delete(&mut cluster[0]);
    cluster[0]["status"]["phase"] = json!("Failed");
    assert!(advice(&cluster).contains("Leave the hook"));
    cluster[0]["status"] = json!({"phase": "Deleting"});
    assert!(advice(&cluster).contains("Leave the hook"));

    cluster[0] = master("m0");
    cluster[3] = node("m0", "Unknown");
    cluster[6]["spec"]["replicas"] = json!(5);
    cluster.extend([
        master("m3"),
        master("m4"),
        node("m3", "True"),
        node("m4", "Unknown"),
    ]);
    delete(&mut cluster[0]);
    assert!(advice(&cluster).contains("Only then remove the hook"));
    delete(&mut cluster[8]);
    assert!(advice(&cluster).contains("Leave the hook"));
}
