//! What `plan` says of masters, where the cases' format cannot.

use crate::control_plane::Plane;
use crate::support::*;
use serde_json::{Value, json};

const SET: &str = "ControlPlaneMachineSet";

fn plan(state: &Plane, change: &Value) -> Value {
    let scratch = state.scratch();
    scratch.write("change.json", change.to_string());
    scratch.report("plan --against input -f change.json")
}

/// Each as `action when name`.
fn effects(report: &Value) -> Vec<String> {
    let line = |effect: &Value| {
        let when = effect["when"].as_str().unwrap_or("-");
        let name = text(&effect["object"]["name"]).trim_start_matches("prod-9fj4c-");
        format!("{} {when} {name}", text(&effect["action"]))
    };
    list(&report["effects"]).iter().map(line).collect()
}

fn refusal(report: &Value) -> &str {
    assert_eq!(report["changes"][0]["action"], "refused", "{report:#}");
    text(&report["changes"][0]["reason"])
}

fn as_new(mut object: Value, name: &str) -> Value {
    let labels = object["metadata"]["labels"].take();
    object["metadata"] =
        json!({"name": name, "namespace": "openshift-machine-api", "labels": labels});
    object
}

fn resized_set() -> Value {
    let mut edited = Plane::healthy();
    edited.template()["vmSize"] = "Standard_D16s_v3".into();
    edited.set().clone()
}

#[test]
fn a_rollout_comes_with_the_way_to_hold_it() {
    let scratch = Plane::healthy().scratch();
    scratch.write("set.json", resized_set().to_string());
    scratch
        .drift("plan --against input -f set.json")
        .expect(1)
        .says("each with its etcd member")
        .says("OnDelete");
}

#[test]
fn with_a_master_left_out_the_effects_are_unknown() {
    let mut state = Plane::healthy();
    state.drop("Machine", "master-2");
    assert_eq!(
        effects(&plan(&state, &resized_set())),
        ["unknown - cluster"]
    );
}

#[test]
fn an_error_in_the_status_stalls_only_the_spec_that_it_was_reported_for() {
    let mut state = Plane::healthy();
    state.spec(0)["vmSize"] = "Standard_D16s_v3".into();
    state.set()["status"]["conditions"] = json!([{"type": "Error", "status": "True"}]);
    let mut set = state.set().clone();
    assert_eq!(effects(&plan(&state, &set)), ["replace stalled master-0"]);
    set["spec"]["machineNamePrefix"] = "control".into();
    assert_eq!(effects(&plan(&state, &set)), ["replace now master-0"]);
}

#[test]
fn deleting_a_master_is_unknown_while_the_input_may_lack_the_set() {
    let mut state = Plane::healthy();
    state.drop(SET, "");
    let arguments = "plan --against input --delete machine/prod-9fj4c-master-1";
    assert_eq!(
        effects(&state.scratch().report(arguments)),
        ["unknown - master-1"]
    );
}

#[test]
fn a_deletion_hangs_where_there_is_no_set_and_none_is_generated() {
    let mut state = Plane::healthy();
    state.drop(SET, "");
    for index in 0..3 {
        *state.spec(index) = json!({"kind": "BareMetalMachineProviderSpec"});
        state.master(index)["metadata"]["ownerReferences"] = json!([]);
    }
    let scratch = state.scratch();
    let none = json!({
        "apiVersion": "machine.openshift.io/v1",
        "kind": "ControlPlaneMachineSetList",
        "items": [],
    });
    scratch.write("input/sets.json", none.to_string());
    let report = scratch.report("plan --against input --delete machine/prod-9fj4c-master-1");
    assert_eq!(effects(&report), ["delete stalled master-1"]);
}

#[test]
fn a_new_master_gets_the_webhooks_defaults_and_an_edited_one_does_not() {
    let mut state = Plane::healthy();
    state.spec(2)["credentialsSecret"] = Value::Null;
    let master = state.master(2).clone();
    assert!(refusal(&plan(&Plane::healthy(), &master)).contains("credentialsSecret"));

    state.drop("Machine", "master-2");
    state.drop("Node", "master-2");
    state.set()["status"]["replicas"] = 2.into();
    let report = plan(&state, &as_new(master, "prod-9fj4c-master-2"));
    assert_eq!(effects(&report), ["create now master-2"]);
}

#[test]
fn no_hook_is_added_to_a_machine_that_is_being_deleted() {
    let mut state = Plane::healthy();
    state.master(0)["metadata"]["deletionTimestamp"] = "2026-09-01T00:00:00Z".into();
    let mut master = state.master(0).clone();
    master["spec"]["lifecycleHooks"]["preTerminate"] = json!([{"name": "late", "owner": "a-team"}]);
    let report = plan(&state, &master);
    assert!(
        refusal(&report).contains("hook late"),
        "{}",
        refusal(&report)
    );
}

#[test]
fn a_new_set_must_be_named_cluster_and_fit_the_masters_domains() {
    let mut state = Plane::healthy();
    let set = state.set().clone();
    state.drop(SET, "");
    let (named_otherwise, set) = (as_new(set.clone(), "masters"), as_new(set, "cluster"));
    assert!(effects(&plan(&state, &set)).is_empty());
    assert!(refusal(&plan(&state, &named_otherwise)).contains("named cluster"));
    state.spec(2)["zone"] = "4".into();
    assert!(refusal(&plan(&state, &set)).contains("master-2 is in 4"));
    state.spec(2)["zone"] = "2".into();
    assert!(refusal(&plan(&state, &set)).contains("two share another"));
}

#[test]
fn taking_etcds_hook_off_a_ready_master_fails_the_run() {
    let unhook = r#"plan --against input --patch machine/prod-9fj4c-master-0={"spec":{"lifecycleHooks":null}}"#;
    let mut state = Plane::healthy();
    state.scratch().drift(unhook).expect(0);
    state.master(0)["metadata"]["deletionTimestamp"] = "2026-09-01T00:00:00Z".into();
    let run = state.scratch().drift(unhook);
    run.expect(1).says("Leave etcd's hook");

    state.object("Node", "master-0")["status"]["conditions"][0]["status"] = "Unknown".into();
    state.scratch().drift(unhook).expect(0);
}

#[test]
fn a_failure_domains_edit_is_unknown_while_the_input_may_lack_the_set() {
    let mut state = Plane::healthy();
    state.drop(SET, "");
    let mut infrastructure = state.object("Infrastructure", "cluster").clone();
    infrastructure["metadata"]["labels"] = json!({"team": "a"});
    assert!(effects(&plan(&state, &infrastructure)).is_empty());
    let id = json!({"type": "Name", "name": "a"});
    infrastructure["spec"]["platformSpec"]["nutanix"]["failureDomains"] =
        json!([{"name": "a", "cluster": id, "subnets": [id]}]);
    assert_eq!(
        effects(&plan(&state, &infrastructure)),
        ["unknown - cluster"]
    );
}

#[test]
fn a_new_set_that_nothing_acts_on_is_ignored() {
    let mut state = Plane::healthy();
    let mut set = as_new(resized_set(), "cluster");
    set["metadata"]["namespace"] = "default".into();
    assert_eq!(effects(&plan(&state, &set)), ["ignore - cluster"]);

    state.drop(SET, "");
    let mut set = as_new(resized_set(), "cluster");
    set["spec"]["state"] = "Inactive".into();
    assert_eq!(effects(&plan(&state, &set)), ["ignore - cluster"]);
}

#[test]
fn with_no_verdict_nothing_is_said_to_be_all_clear() {
    let mut state = Plane::healthy();
    state.drop("Machine", "master-2");
    let run = state.scratch().drift("plan --against input");
    run.expect(0).says("not all could be checked");
}

#[test]
fn the_set_counts_the_masters_that_were_read() {
    let mut state = Plane::healthy();
    state.set()["status"]["replicas"] = 3.into();
    let mut master = state.master(0).clone();
    master["metadata"]["labels"]["machine.openshift.io/cluster-api-machine-role"] = "worker".into();
    let report = plan(&state, &master);
    assert_eq!(effects(&report), ["create stalled cluster"]);
    assert_eq!(
        finding(&report, "cpms/unmanaged-master")["severity"],
        "error"
    );

    let added = as_new(state.master(0).clone(), "prod-9fj4c-master-3");
    state.drop("Machine", "master-2");
    let report = plan(&state, &added);
    assert_eq!(effects(&report), ["unknown - cluster"]);
    assert_eq!(check(&report, "cpms/replica-mismatch")["status"], "skipped");
}
