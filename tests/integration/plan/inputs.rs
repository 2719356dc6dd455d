//! Reading a change, and finding its objects.

use super::demo::*;
use crate::support::*;
use serde_json::json;

#[test]
fn nothing_is_planned_from_half_a_change() {
    let lines = resize().lines().count();
    for (rest, line, words) in [
        ("kind: [MachineSet\n", None, "YAML"),
        (
            "apiVersion: v1\nkind: ConfigMap\n",
            Some(lines + 2),
            "no metadata.name",
        ),
        ("just some words\n", Some(lines + 2), "names no object"),
        ("kind: A\nkind: B\n", Some(lines + 1), "no `---` between"),
    ] {
        let scratch = state_with(&[]);
        scratch.write("change.yaml", format!("{}---\n{rest}", resize()));
        let report = plan(&scratch, "-f change.yaml -o json")
            .expect(2)
            .says(words)
            .json();
        let problem = &report["problems"][0];
        assert_eq!(problem["file"], "change.yaml");
        assert!(problem["line"].as_u64().unwrap() > lines as u64);
        assert!(line.is_none_or(|line| problem["line"] == line), "{problem}");
        assert_eq!([&report["changes"], &report["effects"]], [&json!([]); 2]);
    }
}

#[test]
fn a_change_that_is_empty_or_misaimed_is_never_an_all_clear() {
    let scratch = state_with(&[]);
    scratch.write("empty.yaml", "# nothing\n---\n");
    scratch.write("notes/README.md", "kind: MachineSet");
    scratch.write("resize.yaml", resize());
    scratch.write("future.yaml", resize().replace("/v1beta1", "/v9"));
    for (arguments, words) in [
        ("-f empty.yaml", "empty.yaml:1: the change holds no object"),
        ("-f notes", "holds no object"),
        ("-f absent.yaml", "absent.yaml: cannot be read"),
        ("-f future.yaml", "machine.openshift.io/v9"),
        ("-f resize.yaml -n other", "but -n says other"),
        (
            "-f resize.yaml --delete machine/absent",
            "machine/absent is not found",
        ),
        ("--patch cpms/cluster=3", "a patch is a map"),
        ("--patch cpms/cluster=[{}]", "RFC 6902"),
        ("--delete cluster", "KIND/NAME"),
        ("-f - --against -", "only once"),
    ] {
        plan(&scratch, arguments).expect(2).says(words);
    }
    let against_nothing = scratch.drift("plan --against empty.yaml -f resize.yaml");
    against_nothing.expect(2).says("nothing to audit");
}

#[test]
fn a_kind_is_named_as_kubectl_names_it() {
    let scratch = state_with(&[]);
    for kind in [
        "MachineSet",
        "machinesets",
        "machineset.machine.openshift.io",
        "machinesets.v1beta1.machine.openshift.io",
    ] {
        let patch = format!(r#"--patch {kind}/{WORKERS}={{"spec":{{"replicas":3}}}} -o json"#);
        let report = plan(&scratch, &patch).expect(0).json();
        assert_eq!(differences(&report), json!([["spec.replicas", 2, 3]]));
    }
}

#[test]
fn namesakes_need_a_namespace() {
    let mut other = object("MachineSet");
    other["metadata"]["namespace"] = "other".into();
    let scratch = Scratch::with("state.json", as_list(&[object("MachineSet"), other]));
    let deletion = format!("--delete machineset/{WORKERS}");
    plan(&scratch, &deletion).expect(2).says("several objects");
    let report = plan(&scratch, &format!("{deletion} -n other -o json")).json();
    assert_eq!(report["changes"][0]["object"]["namespace"], "other");
}

#[test]
fn the_clusters_that_hold_the_object_or_its_kind_get_the_change() {
    let scratch = state_with(&[]);
    scratch.write("azure.yaml", example("azure.yaml"));
    let mut new = object("MachineSet");
    new["metadata"]["name"] = "new".into();
    let map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "map"}});
    let more = "--against b=state.json --against c=azure.yaml";
    let report = apply(&scratch, &[workers(json!({"replicas": 3})), new, map], more).json();
    let clusters = list(&report["changes"])
        .iter()
        .map(|change| text(&change["object"]["cluster"]));
    assert_eq!(
        Vec::from_iter(clusters),
        ["files", "b", "files", "b", "files", "b", "c"]
    );
}

#[test]
fn a_change_may_come_from_standard_input_a_patch_file_or_json_in_a_row() {
    let scratch = state_with(&[]);
    scratch.write("patch.yaml", "spec:\n  replicas: 5\n");
    let row = [3, 4].map(|replicas| workers(json!({"replicas": replicas})).to_string());
    let arguments =
        format!("plan --against state.json --patch machineset/{WORKERS}=@patch.yaml -f - -o json");
    let report = scratch
        .command(&arguments)
        .feed(row.join("\n").as_bytes())
        .expect(0)
        .json();
    assert_eq!(differences(&report), json!([["spec.replicas", 2, 5]]));
    assert_eq!(list(&report["changes"]).len(), 1);
}

#[cfg(unix)]
#[test]
fn a_kustomization_is_rendered_by_kubectl() {
    let scratch = state_with(&[]);
    scratch.write("overlay/rendered", resize());
    scratch.script("kubectl", r#"[ "$1" = kustomize ] && cat "$2/rendered""#);
    let report = plan(&scratch, "-k overlay -o json").expect(1).json();
    assert_eq!(report["changes"][0]["object"]["file"], "overlay");
    assert!(report["changes"][0]["object"]["line"].is_null());
    plan(&scratch, "-k absent")
        .expect(2)
        .says("kustomize` failed");
}

#[test]
fn what_a_sync_set_holds_is_applied_and_its_patches_go_by_their_type() {
    let scratch = state_with(&[]);
    let sync_set = |spec| json!({"apiVersion": "hive.openshift.io/v1", "kind": "SyncSet", "metadata": {"name": "s"}, "spec": spec});
    let patch = |patch_type: &str, patch: &str| {
        sync_set(json!({"patches": [{
            "apiVersion": "machine.openshift.io/v1beta1", "kind": "MachineSet", "name": WORKERS,
            "patchType": patch_type, "patch": patch,
        }]}))
    };
    let grow = r#"{"spec": {"replicas": 3}}"#;
    for wrapper in [
        sync_set(json!({"resources": [workers(json!({"replicas": 3}))]})),
        patch("merge", grow),
    ] {
        let report = apply(&scratch, &[wrapper], "").expect(0).json();
        assert_eq!(differences(&report), json!([["spec.replicas", 2, 3]]));
    }
    apply(&scratch, &[patch("", grow)], "")
        .expect(1)
        .says("strategic");
    let report = apply(&scratch, &[patch("merge", "{{ .Patch }}")], "")
        .expect(2)
        .json();
    assert_eq!(actions(&report["effects"]), ["unknown demo-worker-a"]);
}

#[test]
fn a_report_never_overwrites_the_change() {
    let scratch = state_with(&[]);
    scratch.write("change/resize.yaml", resize());
    plan(&scratch, "-f change --report json=change/resize.yaml")
        .expect(2)
        .says("is an input");
    assert_eq!(scratch.read("change/resize.yaml"), resize());
}
