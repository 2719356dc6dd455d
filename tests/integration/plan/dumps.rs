//! A dump as the state.

use super::demo::*;
use crate::support::*;
use serde_json::{Value, json};

fn managed_set() -> Value {
    let mut set = object("MachineSet");
    set["spec"]["deletePolicy"] = "Oldest".into();
    set["metadata"]["annotations"][LAST_APPLIED] = r#"{"spec": {"deletePolicy": "Oldest"}}"#.into();
    set["metadata"]["managedFields"] = json!([
        {"manager": "autoscaler", "operation": "Update", "fieldsV1": {"f:spec": {"f:replicas": {}}}},
    ]);
    set
}

#[test]
fn a_collected_dump_keeps_what_an_apply_needs_and_no_secret() {
    let mut node = object("Node");
    node["metadata"]["annotations"] = json!({"example.com/token": CANARIES[1]});
    let scratch = state_with(&[managed_set(), applied(node)]);
    scratch
        .drift("collect state.json --archive first.tar.gz")
        .expect(0);
    scratch
        .drift("collect first.tar.gz --archive dump.tar.gz")
        .expect(0);
    let dump = String::from_utf8_lossy(&gunzip(&scratch.path("first.tar.gz"))).into_owned();
    assert!(dump.contains(LAST_APPLIED) && !dump.contains(CANARIES[1]));

    scratch.write("change.json", workers(json!({"replicas": 3})).to_string());
    for flags in ["", "--server-side"] {
        let [on_files, on_dump] = ["state.json", "dump.tar.gz"]
            .map(|state| scratch.report(&format!("plan -f change.json --against {state} {flags}")));
        assert_eq!(on_files["changes"], on_dump["changes"]);
        let wanted = if flags.is_empty() {
            "update"
        } else {
            "refused"
        };
        assert_eq!(on_dump["changes"][0]["action"], wanted);
    }
}

#[test]
fn a_released_dump_does_not_tell_what_an_apply_removes() {
    let scratch = Scratch::with(
        "old.tar.gz",
        std::fs::read(repository("tests/fixtures/dump-v1.tar.gz")).unwrap(),
    );
    scratch
        .drift("collect old.tar.gz --archive renewed.tar.gz")
        .expect(0);
    scratch.write("partial.yaml", resize().split("---").next().unwrap());
    let is_in_doubt = |arguments: &str| {
        let report = scratch.report(&format!("plan {arguments}"));
        actions(&report["effects"]).contains(&"unknown cluster".to_owned())
    };
    assert!(is_in_doubt("-f partial.yaml --against old.tar.gz"));
    assert!(is_in_doubt("-f partial.yaml --against renewed.tar.gz"));
    assert!(!is_in_doubt(
        r#"--patch cpms/cluster={"spec":{"strategy":{"type":"OnDelete"}}} --against old.tar.gz"#
    ));

    let unpacked = Scratch::new();
    tar::Archive::new(&gunzip(&scratch.path("old.tar.gz"))[..])
        .unpack(unpacked.path(""))
        .unwrap();
    let mut objects = objects_under(&unpacked.path("kubectl-drift-dump/cluster-1")).into_iter();
    let mut whole = objects
        .find(|object| object["kind"] == "ControlPlaneMachineSet")
        .unwrap();
    whole["spec"].as_object_mut().unwrap().remove("strategy");
    whole["metadata"]
        .as_object_mut()
        .unwrap()
        .remove("finalizers");
    scratch.write("whole.json", whole.to_string());
    assert!(!is_in_doubt("-f whole.json --against old.tar.gz"));
}

#[test]
fn a_masked_annotation_does_not_tell_what_an_apply_removes() {
    let mask = "***HIDDEN***";
    for annotations in [json!({ LAST_APPLIED: mask }), json!(mask)] {
        let mut set = object("MachineSet");
        let whole = workers(set["spec"].clone());
        set["metadata"]["annotations"] = annotations;
        let scratch = state_with(&[set]);
        scratch
            .drift("collect state.json --archive dump.tar.gz")
            .expect(0);
        scratch.write("whole.json", whole.to_string());
        scratch.write(
            "part.json",
            workers(json!({"minReadySeconds": 5})).to_string(),
        );
        for state in ["state.json", "dump.tar.gz"] {
            let plan = |file| scratch.drift(&format!("plan -f {file} --against {state}"));
            plan("whole.json").expect(0);
            plan("part.json").expect(2).says("masked");
        }
    }
}
