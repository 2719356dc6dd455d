//! What `plan` says of MachineSets and their Machines.

use super::fixtures::*;
use crate::support::*;
use serde_json::{Value, json};

/// The arguments are split at spaces.
fn plan_on(state: String, change: &str) -> Value {
    Scratch::with("state.yaml", state).report(&format!("plan --against state.yaml {change}"))
}

fn plan(objects: &[Value], change: &str) -> Value {
    plan_on(as_list(objects), change)
}

fn patch(object: &str, spec: Value) -> String {
    format!("--patch {object}={}", json!({ "spec": spec }))
}

fn scale_to(replicas: u32) -> String {
    patch("machineset/workers", json!({ "replicas": replicas }))
}

/// Each as `action name`, and its number of machines if that is more than one.
fn effects(report: &Value) -> Vec<String> {
    let spell = |effect: &Value| {
        let (action, name) = (text(&effect["action"]), text(&effect["object"]["name"]));
        match effect["machines"].as_u64() {
            Some(machines @ 2..) => format!("{action} {name} x{machines}"),
            _ => format!("{action} {name}"),
        }
    };
    let mut effects: Vec<String> = list(&report["effects"]).iter().map(spell).collect();
    effects.sort();
    effects
}

#[test]
fn a_deleted_machine_is_replaced_only_while_its_set_is_short() {
    let cluster = workers();
    let deleting_w2 = |more: &str| effects(&plan(&cluster, &format!("--delete machine/w2 {more}")));
    assert!(effects(&plan(&cluster, "")).is_empty());
    assert_eq!(deleting_w2(""), ["replace w2"]);
    assert_eq!(deleting_w2(&scale_to(2)), ["delete w2"]);
    assert_eq!(
        deleting_w2(&scale_to(5)),
        ["create workers x2", "replace w2"]
    );
    assert_eq!(
        effects(&plan(&cluster[1..], "--delete machine/w2")),
        ["delete w2"]
    );
}

#[test]
fn a_set_gives_up_its_machines_by_rank() {
    let mut cluster = workers();
    assert_eq!(
        effects(&plan(&cluster, &scale_to(1))),
        ["delete workers x2"]
    );
    cluster[2]["status"] = json!({"phase": "Provisioning"});
    assert_eq!(
        effects(&plan(&cluster, &scale_to(1))),
        ["delete w2", "delete workers"]
    );
    cluster[0]["spec"]["deletePolicy"] = json!("Newest");
    assert_eq!(effects(&plan(&cluster, &scale_to(2))), ["delete w3"]);
    cluster[1]["metadata"]["annotations"]["machine.openshift.io/delete-machine"] = json!("true");
    assert_eq!(effects(&plan(&cluster, &scale_to(2))), ["delete w1"]);
    cluster[2]["metadata"]["creationTimestamp"] = json!(MASK);
    assert_eq!(effects(&plan(&cluster, &scale_to(1))), ["unknown workers"]);
}

#[test]
fn machines_that_are_not_in_the_input_are_counted_on_their_set() {
    let mut cluster = workers();
    assert_eq!(
        effects(&plan(&cluster[..1], &scale_to(1))),
        ["delete workers x2"]
    );
    let one_of_three = plan_on(one_by_one(&cluster[..2]), &scale_to(1));
    assert_eq!(effects(&one_of_three), ["delete workers x2"]);

    cluster[0]["metadata"]["uid"].take();
    cluster[0]["status"].take();
    assert!(effects(&plan(&cluster[..1], "")).is_empty());
    assert_eq!(
        effects(&plan(&cluster[..1], &scale_to(1))),
        ["delete workers x2"]
    );
}

#[test]
fn a_deleted_set_takes_the_machines_that_it_owns() {
    let mut cluster = workers();
    cluster[3]["metadata"]["ownerReferences"] = json!([]);
    let deletion = "--delete machineset/workers";
    assert_eq!(
        effects(&plan(&cluster, deletion)),
        ["delete w1", "delete w2"]
    );
    assert_eq!(
        effects(&plan(&cluster[..1], deletion)),
        ["delete workers x3"]
    );
}

#[test]
fn an_edit_reaches_a_node_or_nothing() {
    let cluster = workers();
    let of = |object, spec| effects(&plan(&cluster, &patch(object, spec)));
    let larger = json!({"providerSpec": {"value": {"instanceType": "r6i.large"}}});
    let taints = json!({"taints": [{"key": "gpu", "effect": "NoSchedule"}]});
    assert_eq!(of("machine/w1", taints), ["update w1"]);
    assert_eq!(of("machine/w1", larger.clone()), ["ignore w1"]);
    let mut spec = json!({"template": {"spec": larger}});
    assert_eq!(of("machineset/workers", spec.clone()), ["ignore workers"]);
    spec["replicas"] = json!(0);
    assert_eq!(
        of("machineset/workers", spec),
        ["delete w1", "delete w2", "delete w3"]
    );
    let handed_over = json!({"authoritativeAPI": "ClusterAPI"});
    assert_eq!(of("machineset/workers", handed_over), ["unknown workers"]);
}

#[test]
fn a_machine_that_loses_its_label_is_made_up_for() {
    let unlabel = json!({"metadata": {"labels": {SET_LABEL: null}}});
    let change = format!("--patch machine/w1={unlabel}");
    assert_eq!(
        effects(&plan_on(one_by_one(&workers()), &change)),
        ["create workers"]
    );
}

#[test]
fn what_the_schema_or_the_webhook_forbids_is_refused() {
    let in_template = |value| json!({"template": {"spec": {"providerSpec": {"value": value}}}});
    for (spec, why) in [
        (
            json!({"selector": {"matchLabels": {"a": "b"}}}),
            "selector cannot be changed",
        ),
        (
            json!({"template": {"metadata": {"labels": null}}}),
            "do not match",
        ),
        (json!({"deletePolicy": "Eldest"}), "deletePolicy"),
        (in_template(json!({"ami": null})), "ami.id"),
        (
            in_template(json!({"credentialsSecret": null})),
            "credentialsSecret",
        ),
        (in_template(json!({"tags": "none"})), "does not decode"),
    ] {
        let report = plan(&workers(), &patch("machineset/workers", spec));
        assert_eq!(report["changes"][0]["action"], "refused", "{why}");
        assert!(text(&report["changes"][0]["reason"]).contains(why), "{why}");
        assert!(effects(&report).is_empty(), "{why}");
    }
}

#[test]
fn a_master_that_nothing_replaces_waits_on_etcd() {
    let report = plan(&control_plane(), "--delete machine/m1");
    assert_eq!(outcome(&report, "mapi/master-not-replaced"), "error m1");
}

#[test]
fn a_mask_casts_doubt_on_a_write_only_if_the_change_brings_it() {
    let mut objects = workers();
    let hidden = json!({"template": {"spec": {"providerSpec": {"value": {"ami": {"id": MASK}}}}}});
    let report = plan(&objects, &patch("machineset/workers", hidden));
    assert!(effects(&report).contains(&"unknown workers".into()));

    objects[0]["spec"]["template"]["spec"]["providerSpec"]["value"]["ami"]["id"] = json!(MASK);
    assert_eq!(effects(&plan(&objects, &scale_to(4))), ["create workers"]);
}

#[test]
fn deleting_what_holds_the_machines_is_unknown() {
    let crd = ("apiextensions.k8s.io/v1", "CustomResourceDefinition");
    for ((api_version, kind), name, unknowns) in [
        (("v1", "Namespace"), "openshift-machine-api", 1),
        (("v1", "Namespace"), "other", 0),
        (crd, "machines.machine.openshift.io", 1),
        (crd, "widgets.example.com", 0),
    ] {
        let mut objects = workers();
        objects.push(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}));
        let report = plan(&objects, &format!("--delete {kind}/{name}"));
        assert_eq!(effects(&report), vec![format!("unknown {name}"); unknowns]);
    }
}

#[test]
fn a_selector_that_is_written_over_a_mask_is_not_taken_for_another() {
    let mut objects = workers();
    let spec = json!({"replicas": 4, "selector": objects[0]["spec"]["selector"]});
    objects[0]["spec"]["selector"]["matchLabels"][SET_LABEL] = json!(MASK);
    let report = plan(&objects, &patch("machineset/workers", spec));
    assert_eq!(report["changes"][0]["action"], "update");
    assert_eq!(effects(&report), ["unknown workers"]);
}
