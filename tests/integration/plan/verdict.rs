//! What was due already, what is not modelled, and the exit status.

use super::demo::*;
use crate::support::*;
use serde_json::{Value, json};

const MASTERS: [&str; 3] = [
    "replace demo-master-0",
    "replace demo-master-1",
    "replace demo-master-2",
];

fn resized(strategy: &str) -> Value {
    let mut set = object("ControlPlaneMachineSet");
    set.pointer_mut(TEMPLATE).unwrap()["instanceType"] = "m6i.2xlarge".into();
    set["spec"]["strategy"]["type"] = strategy.into();
    set
}

fn are_already(report: &Value) -> Vec<bool> {
    let effects = list(&report["effects"]).iter();
    effects.map(|effect| effect["already"] == true).collect()
}

#[test]
fn a_replacement_fails_the_run_until_it_is_accepted() {
    let (scratch, change) = (state_with(&[]), [resized("RollingUpdate")]);
    let report = apply(&scratch, &change, "").expect(1).json();
    assert_eq!(actions(&report["effects"]), MASTERS);
    assert_eq!(finding(&report, "cpms/template-drift")["severity"], "error");
    apply(&scratch, &change, "--fail-on never").expect(1);
    apply(&scratch, &change, "--rule capz").expect(1);
    apply(&scratch, &change, "--accept delete").expect(1);
    apply(&scratch, &change, "--accept replace").expect(0);
}

#[test]
fn what_was_due_fails_the_run_only_if_the_change_brings_it_forward() {
    let rolling = state_with(&[resized("RollingUpdate")]);
    let report = plan(&rolling, "-o json").expect(0).json();
    assert_eq!(
        (are_already(&report), &report["findings"]),
        (vec![true; 3], &json!([]))
    );
    let report = apply(&rolling, &[resized("OnDelete")], "").expect(0).json();
    assert_eq!(are_already(&report), [true; 3]);

    let held = state_with(&[resized("OnDelete")]);
    let report = apply(&held, &[resized("RollingUpdate")], "")
        .expect(1)
        .json();
    assert_eq!(are_already(&report), [false; 3]);
}

#[test]
fn undoing_an_edit_resolves_its_findings() {
    let scratch = state_with(&[resized("RollingUpdate")]);
    let report = apply(&scratch, &[object("ControlPlaneMachineSet")], "")
        .expect(0)
        .json();
    let rules = list(&report["resolved"])
        .iter()
        .map(|finding| text(&finding["rule"]));
    assert_eq!(Vec::from_iter(rules), ["cpms/template-drift"; 3]);
}

#[test]
fn what_is_not_modelled_is_unknown_and_what_is_unrelated_has_no_effect() {
    let version = |spec: Value| json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"name": "version"}, "spec": spec});
    let other = |api_version: &str, kind: &str| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "x"}, "spec": {"a": 1}});
    let scratch = state_with(&[version(json!({"channel": "stable-4.20"}))]);
    for manifest in [
        version(json!({"desiredUpdate": {"version": "4.21.0"}})),
        other("machine.openshift.io/v1beta1", "MachineHealthCheck"),
        other("machine.openshift.io/v1beta1", "Machineset"),
        other("metal3.io/v1alpha1", "BareMetalHost"),
        other("autoscaling.openshift.io/v1", "ClusterAutoscaler"),
        other(
            "controlplane.cluster.x-k8s.io/v1beta1",
            "KubeadmControlPlane",
        ),
    ] {
        let change = [manifest];
        let report = apply(&scratch, &change, "--fail-on never").expect(2).json();
        assert_eq!(report["effects"][0]["action"], "unknown");
        apply(&scratch, &change, "--fail-on never --accept unknown").expect(0);
    }
    plan(&scratch, "--delete node/demo-master-0")
        .expect(2)
        .says("not modelled");

    let unrelated = [
        version(json!({"channel": "fast-4.20"})),
        other("example.com/v1", "Widget"),
    ];
    let report = apply(&scratch, &unrelated, "")
        .expect(0)
        .says("it may exist")
        .json();
    assert_eq!(actions(&report["changes"]), ["update version", "create x"]);
    assert_eq!(report["effects"], json!([]));
}

#[test]
fn a_damaged_state_is_never_an_all_clear() {
    let scratch = state_with(&[]);
    scratch.write(
        "cut.yaml",
        "apiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata: {name: [",
    );
    for rules in ["", "--rule capz"] {
        plan(&scratch, &format!("--against cut.yaml {rules}"))
            .expect(2)
            .says("The plan is incomplete");
    }
}
