//! Who changed it. The fixtures' `managedFields` are a real API server's.

use super::sides::*;
use crate::support::*;
use serde_json::{Value, json};

fn authors(report: &Value) -> Vec<Value> {
    let changes = list(&report["changes"]).iter();
    let differences = changes.flat_map(|change| list(&change["differences"]));
    differences
        .map(|own| json!([own["manager"], own["time"].is_string()]))
        .collect()
}

#[test]
fn each_kubectl_verb_leaves_its_trace() {
    let edited = [
        json!(["kubectl-edit", true]),
        json!(["kubectl-patch", true]),
    ];
    assert_eq!(authors(&report_on("masters-edited-by-hand")), edited);
    let others = [
        json!([null, false]),
        json!(["kubectl", false]),
        json!(["kubectl-client-side-apply", true]),
    ];
    assert_eq!(authors(&report_on("removed-scaled-and-applied")), others);
}

#[test]
fn a_collected_dump_tells_the_same() {
    for name in ["masters-edited-by-hand", "removed-scaled-and-applied"] {
        let scratch = Sides::of(name).scratch();
        for side in ["old", "new"] {
            scratch
                .drift(&format!("collect {side}.json --archive {side}.tar.gz"))
                .says("Wrote");
        }
        let report = scratch.report("diff old.tar.gz new.tar.gz");
        assert_eq!(authors(&report), authors(&report_on(name)));
    }
}

fn entry(manager: &str, day: Option<u8>, spec: Value) -> Value {
    let time = day.map(|day| format!("2026-01-{day:02}T00:00:00Z"));
    json!({"manager": manager, "operation": "Update", "time": time, "fieldsV1": {"f:spec": spec}})
}

/// Who changed the owner of a Machine's second hook.
fn author(old: &[Value], new: &[Value]) -> Value {
    let mut sides = Sides::demo();
    for (side, (owner, entries)) in sides.both().into_iter().zip([("one", old), ("two", new)]) {
        let hooks = json!([{"name": "a", "owner": "x"}, {"name": "b", "owner": owner}]);
        side.set("Machine", "7xk2p", "/spec/lifecycleHooks/preDrain", hooks);
        side.set("Machine", "7xk2p", "/metadata/managedFields", entries);
    }
    sides.report()["changes"][0]["differences"][0]["manager"].clone()
}

fn hook(name: &str, fields: Value) -> Value {
    json!({"f:lifecycleHooks": {"f:preDrain": {".": {}, format!(r#"k:{{"name":"{name}"}}"#): fields}}})
}

#[test]
fn the_owner_of_the_longest_prefix_wins() {
    let owner = json!({"f:owner": {}});
    let list = entry("list", Some(1), hook("a", owner.clone()));
    let item = entry("item", Some(2), hook("b", json!({".": {}})));
    let field = entry("field", Some(3), hook("b", owner));
    assert_eq!(author(&[], &[list.clone(), item.clone(), field]), "field");
    assert_eq!(author(&[], &[list.clone(), item]), "item");
    assert_eq!(author(&[], &[list]), "list");
    assert_eq!(
        author(&[], &[entry("other", Some(1), json!({"f:taints": {}}))]),
        Value::Null
    );
}

#[test]
fn of_several_owners_the_earliest_that_has_written_since_wins() {
    let owner = |name, day| entry(name, day, hook("b", json!({"f:owner": {}})));
    let all = [
        owner("timeless", None),
        owner("late", Some(9)),
        owner("early", Some(2)),
    ];
    assert_eq!(author(&[], &all), "early");
    assert_eq!(author(&all[2..], &all), "late");
    assert_eq!(author(&all, &all), "timeless");
    assert_eq!(author(&all[1..], &all[1..]), Value::Null);
}

#[test]
fn with_no_managed_fields_a_note_says_how_to_get_them() {
    let done = Sides::of("template-edit-replaced-the-masters")
        .run("")
        .expect(0);
    assert!(done.err.contains("--show-managed-fields"));
    let done = Sides::of("masters-edited-by-hand")
        .run("")
        .says("audit log");
    assert!(!done.err.contains("--show-managed-fields"));
}
