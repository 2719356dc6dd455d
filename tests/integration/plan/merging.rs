//! Applies and patches, merged locally.

use super::demo::*;
use serde_json::{Value, json};

fn with_policy() -> Value {
    let mut set = object("MachineSet");
    set["spec"]["deletePolicy"] = "Oldest".into();
    set
}

fn owned_by(manager: &str, operation: &str) -> Value {
    let mut set = with_policy();
    set["metadata"]["managedFields"] = json!([
        {"manager": "installer", "operation": "Update", "fieldsV1": {"f:spec": {"f:selector": {}}}},
        {"manager": manager, "operation": operation,
         "fieldsV1": {"f:spec": {"f:replicas": {}, "f:deletePolicy": {}}}},
    ]);
    set
}

#[test]
fn an_apply_removes_only_what_was_last_applied() {
    let manifest = [object("MachineSet")];
    let report = apply(&state_with(&[with_policy()]), &manifest, "")
        .expect(0)
        .json();
    assert_eq!(report["changes"][0]["action"], "unchanged");
    let report = apply(&state_with(&[applied(with_policy())]), &manifest, "").json();
    assert_eq!(
        differences(&report),
        json!([["spec.deletePolicy", "Oldest", null]])
    );
}

#[test]
fn a_second_manifest_is_applied_over_the_first() {
    let report = apply(&state_with(&[]), &[with_policy(), object("MachineSet")], "").json();
    assert_eq!(actions(&report["changes"]), ["unchanged demo-worker-a"]);
}

#[test]
fn a_removed_key_gets_its_default() {
    let mut manifest = object("MachineSet");
    manifest["spec"].as_object_mut().unwrap().remove("replicas");
    let scratch = state_with(&[applied(object("MachineSet"))]);
    let report = apply(&scratch, &[manifest], "").expect(1).json();
    assert_eq!(differences(&report), json!([["spec.replicas", 2, 1]]));
}

#[test]
fn a_server_side_apply_conflicts_with_another_manager_unless_it_is_forced() {
    let scratch = state_with(&[owned_by("autoscaler", "Update")]);
    let grow = [workers(json!({"replicas": 3}))];
    let report = apply(&scratch, &grow, "--server-side")
        .expect(1)
        .says("spec.replicas belongs to autoscaler")
        .json();
    assert_eq!(actions(&report["changes"]), ["refused demo-worker-a"]);
    assert_eq!(report["effects"], json!([]));
    let report = apply(&scratch, &grow, "--server-side --force-conflicts")
        .expect(0)
        .json();
    assert_eq!(differences(&report), json!([["spec.replicas", 2, 3]]));
    apply(
        &scratch,
        &[workers(json!({"replicas": 2}))],
        "--server-side",
    )
    .expect(0);
}

#[test]
fn a_server_side_apply_removes_what_its_manager_lets_go() {
    let mut set = owned_by("flux", "Apply");
    set["metadata"]["managedFields"][0]["fieldsV1"]["f:spec"]["f:template"] = json!({});
    let report = apply(
        &state_with(&[set]),
        &[workers(json!({"replicas": 2}))],
        "--server-side --field-manager flux",
    )
    .json();
    assert_eq!(
        differences(&report),
        json!([["spec.deletePolicy", "Oldest", null]])
    );
}

#[test]
fn a_state_without_owners_is_said_to_show_no_conflict() {
    apply(
        &state_with(&[]),
        &[workers(json!({"replicas": 3}))],
        "--server-side",
    )
    .expect(0)
    .says("--show-managed-fields");
}

#[test]
fn an_unknown_key_refuses_a_manifest_and_is_dropped_from_a_patch() {
    let scratch = state_with(&[]);
    apply(&scratch, &[workers(json!({"replica": 0}))], "")
        .expect(1)
        .says("no field spec.replica");
    let patch = format!(r#"--patch machineset/{WORKERS}={{"spec":{{"replica":0}}}} -o json"#);
    let report = plan(&scratch, &patch).expect(0).says("spec.replica").json();
    assert_eq!(report["changes"][0]["action"], "unchanged");
}

#[test]
fn a_key_that_the_object_has_already_is_known_to_its_cluster() {
    let mut set = object("MachineSet");
    set["spec"]["newerThanThisRelease"] = 1.into();
    let report = apply(&state_with(&[set.clone()]), &[set], "")
        .expect(0)
        .json();
    assert_eq!(report["changes"][0]["action"], "unchanged");
}

#[test]
fn what_the_schema_or_the_server_forbids_is_refused() {
    let mut set = object("MachineSet");
    set["metadata"]["resourceVersion"] = "7".into();
    let scratch = state_with(&[set]);
    for (patch, words) in [
        (
            r#"{"spec":{"replicas":"3"}}"#,
            "spec.replicas must be an integer",
        ),
        (r#"{"spec":{"deletePolicy":"Any"}}"#, "must be one of"),
        (r#"{"metadata":{"resourceVersion":"6"}}"#, "resourceVersion"),
        (
            r#"{"metadata":{"name":"other"}}"#,
            "cannot change metadata.name",
        ),
        (r#"{"metadata":{"labels":{"a":"b!"}}}"#, "must match"),
        (
            r#"[{"op":"test","path":"/spec/replicas","value":9}]"#,
            "step 1 of the patch fails",
        ),
        (
            r#"[{"op":"add","path":"/spec/a/b","value":9}]"#,
            "fails at /spec/a/b",
        ),
    ] {
        let report = plan(
            &scratch,
            &format!("--patch machineset/{WORKERS}={patch} -o json"),
        )
        .expect(1)
        .says(words)
        .json();
        assert_eq!(report["changes"][0]["action"], "refused");
    }
}

#[test]
fn the_status_of_a_change_is_ignored() {
    let mut machine = object("Machine");
    machine["status"]["phase"] = "Failed".into();
    let report = apply(&state_with(&[]), &[machine], "").expect(0).json();
    assert_eq!(report["changes"][0]["action"], "unchanged");
}

#[test]
fn a_variable_in_the_change_is_unknown_and_not_a_wrong_type() {
    let report = apply(
        &state_with(&[]),
        &[workers(json!({"replicas": "${COUNT}"}))],
        "",
    )
    .expect(2)
    .json();
    assert_eq!(actions(&report["changes"]), ["update demo-worker-a"]);
    assert_eq!(actions(&report["effects"]), ["unknown demo-worker-a"]);
}
