//! On random edits, the local merge, the server's dry run and what kubectl then stores agree.

use super::server::*;
use crate::plan::demo::{self, WORKERS, differences};
use crate::support::*;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

const ROUNDS: usize = 40;
const PLACE: &str = "machinesets.machine.openshift.io demo-worker-a -n openshift-machine-api";
const FREE: &str = "/spec/template/spec/providerSpec/value";

/// One write, as kubectl and `plan` each take it.
#[derive(Clone, Debug)]
enum Edit {
    Apply {
        flags: &'static str,
        manifest: Value,
    },
    Patch {
        of_type: &'static str,
        patch: Value,
    },
}

/// Maps, lists and scalars under a few keys, so that edits meet.
fn free_form() -> impl Strategy<Value = Value> {
    let leaf = select(vec![
        json!(1),
        json!(2),
        json!("x"),
        json!([1]),
        json!([{"a": 1}, 2]),
        json!([]),
        json!({}),
        json!(null),
    ]);
    let map = |inner: BoxedStrategy<Value>| {
        prop::collection::btree_map(select(vec!["a", "b", "c"]), inner, 1..3)
            .prop_map(|map| json!(map))
    };
    let scalars = map(select(vec![json!(1), json!(2), json!("x"), json!(null)]).boxed());
    (map(leaf.boxed()), prop::option::of(scalars)).prop_map(|(mut outer, inner)| {
        if let Some(inner) = inner {
            outer["nested"] = inner;
        }
        outer
    })
}

/// The keyed list and the default need upstream's CRD.
fn manifest(has_real_crd: bool) -> impl Strategy<Value = Value> {
    let hooks = subsequence(vec!["one", "two", "three"], 0..=3).prop_shuffle();
    let labels = prop::collection::btree_map(select(vec!["a", "b"]), select(vec!["1", "2"]), 0..3);
    let parts = (
        free_form(),
        hooks,
        labels,
        prop::option::of(1..3),
        select(vec!["first", "second"]),
    );
    parts.prop_map(move |(mut free, hooks, labels, replicas, owner)| {
        free["kind"] = "OtherProviderConfig".into();
        let mut set = demo::object("MachineSet");
        *set.pointer_mut(FREE).unwrap() = free;
        if !labels.is_empty() {
            set["metadata"]["labels"] = json!(labels);
        }
        match replicas {
            None if has_real_crd => _ = set["spec"].as_object_mut().unwrap().remove("replicas"),
            replicas => set["spec"]["replicas"] = replicas.unwrap_or(1).into(),
        }
        if has_real_crd && !hooks.is_empty() {
            let hooks = hooks
                .iter()
                .map(|name| json!({"name": name, "owner": owner}));
            set["spec"]["template"]["spec"]["lifecycleHooks"]["preDrain"] = hooks.collect();
        }
        set
    })
}

fn edit(has_real_crd: bool) -> impl Strategy<Value = Edit> {
    let flags = select(vec![
        "",
        "",
        "--server-side",
        "--server-side --force-conflicts",
        "--server-side --field-manager flux",
        "--server-side --field-manager flux --force-conflicts",
    ]);
    let step = (
        select(vec!["add", "replace", "remove", "test"]),
        select(vec!["a", "b", "nested/a"]),
        1..3,
    );
    prop_oneof![
        6 => (flags, manifest(has_real_crd)).prop_map(|(flags, manifest)| Edit::Apply { flags, manifest }),
        1 => free_form().prop_map(|value| Edit::Patch {
            of_type: "merge",
            patch: json!({"spec": {"template": {"spec": {"providerSpec": {"value": value}}}}}),
        }),
        1 => step.prop_map(|(op, key, value)| Edit::Patch {
            of_type: "json",
            patch: json!([{"op": op, "path": format!("{FREE}/{key}"), "value": value}]),
        }),
    ]
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn the_local_merge_is_the_servers() {
    let mut set = demo::object("MachineSet");
    *set.pointer_mut(FREE).unwrap() = json!({"kind": "OtherProviderConfig"});
    let server = server_with(&[set]);
    let scratch = server.scratch();
    let export = || server.get(&format!("{PLACE} --show-managed-fields"));
    let edits = edit(std::env::var_os("DRIFT_CRDS").is_some());
    let (mut runner, mut state) = (TestRunner::deterministic(), export());
    let mut outcomes = Vec::new();
    for round in 0..ROUNDS {
        let edit = edits.new_tree(&mut runner).unwrap().current();
        let (planned, made) = match &edit {
            Edit::Apply { flags, manifest } => {
                scratch.write("edit.json", manifest.to_string());
                (
                    format!("-f edit.json {flags}"),
                    format!("apply -f edit.json {flags}"),
                )
            }
            Edit::Patch { of_type, patch } => {
                scratch.write("edit.json", patch.to_string());
                (
                    format!("--patch machineset/{WORKERS}=@edit.json"),
                    format!("patch {PLACE} --type {of_type} --patch-file edit.json"),
                )
            }
        };
        scratch.write("state.json", state.to_string());
        let local = scratch.report(&format!("plan {planned} --against state.json"));
        let live = scratch.report(&format!("plan {planned}"));
        let made = kubectl(&scratch, &made).run();
        let story = format!(
            "round {round}: {planned} {}\non {state}\n{}",
            scratch.read("edit.json"),
            made.err
        );

        let outcome = &local["changes"][0]["action"];
        assert_eq!(
            *outcome == "refused",
            made.status != 0,
            "{story}\n{}",
            local["changes"]
        );
        assert_eq!(
            *outcome, live["changes"][0]["action"],
            "{story}\n{}",
            live["changes"]
        );
        outcomes.push(text(outcome).to_owned());
        if made.status == 0 {
            state = export();
            assert_eq!(differences(&local), differences(&live), "{story}");
            assert_eq!(differences(&local), made_of(&scratch, &state), "{story}");
        }
    }
    assert!(
        ["update", "refused"]
            .iter()
            .all(|outcome| outcomes.contains(&(*outcome).to_owned()))
    );
}

/// The differences from `state.json` to what is stored now, told by a patch that sets just that.
fn made_of(scratch: &Scratch, stored: &Value) -> Value {
    let patch = json!([
        {"op": "add", "path": "/spec", "value": stored["spec"]},
        {"op": "add", "path": "/metadata/labels", "value": stored["metadata"]["labels"]},
    ]);
    scratch.write("stored.json", patch.to_string());
    differences(&scratch.report(&format!(
        "plan --patch machineset/{WORKERS}=@stored.json --against state.json"
    )))
}
