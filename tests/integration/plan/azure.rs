//! `plan` for an Azure machine pool of three ready machines.

use crate::support::*;
use serde_json::{Value, json};

const CASE: &str = "azure-pools/size-change-left-old-instances";
const STATE: &str = "--against input/pools.yaml --against input/controller.yaml";
const IMAGE: &str = r#"--patch amp/alder-mp-0={"spec":{"template":{"image":{"computeGallery":{"version":"2.0.0"}}}}}"#;
const SIZE: &str = r#"--patch amp/alder-mp-0={"spec":{"template":{"vmSize":"Standard_D8s_v5"}}}"#;
const SHRINK: &str = r#"--patch mp/alder-mp-0={"spec":{"replicas":1}}"#;

/// Each as `action when machines`.
fn effects(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let report = scratch.report(&format!("plan {arguments}"));
    assert_eq!(report["problems"], json!([]));
    let line = |effect: &Value| {
        let when = effect["when"].as_str().unwrap_or("-");
        format!("{} {when} {}", text(&effect["action"]), effect["machines"])
    };
    list(&report["effects"]).iter().map(line).collect()
}

#[test]
fn each_edit_reaches_as_many_machines_as_capz_replaces() {
    let scratch = Scratch::of(CASE);
    let pause = r#"--patch cluster/alder={"spec":{"paused":true}}"#;
    let rows: [(&str, &[&str]); 7] = [
        ("", &[]),
        (IMAGE, &["replace now 3"]),
        (SIZE, &["replace now 1", "ignore - 2"]),
        (&format!("{IMAGE} {pause}"), &["replace stalled 3"]),
        (
            &format!("{IMAGE} {SHRINK}"),
            &["replace now 1", "delete now 2"],
        ),
        ("--delete ampm/alder-mp-0-0", &["replace now 1"]),
        ("--delete cluster/alder", &["delete now 3"]),
    ];
    for (change, expected) in rows {
        assert_eq!(
            effects(&scratch, &format!("{STATE} {change}")),
            expected,
            "{change}"
        );
    }
}

#[test]
fn manifests_of_v1beta1_are_planned_against_a_dump_of_v1beta2() {
    let scratch = Scratch::of(CASE);
    scratch.edit(
        "input/pools.yaml",
        "  paused: false",
        "  clusterNetwork: {serviceDomain: cluster.local}\n  \
         infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: alder}",
    );
    let reference = |group: &str, kind: &str, name: &str| {
        let version = format!("{group}.cluster.x-k8s.io/v1beta1");
        json!({"apiVersion": version, "kind": kind, "name": name, "namespace": "team-alder"})
    };
    let manifest = |kind: &str, name: &str, spec: Value| json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": kind, "metadata": {"name": name}, "spec": spec});
    let cluster = json!({
        "clusterNetwork": {"serviceDomain": "cluster.local"},
        "infrastructureRef": reference("infrastructure", "AzureCluster", "alder"),
    });
    let pool = json!({"replicas": 5, "minReadySeconds": 9, "template": {"spec": {
        "nodeDrainTimeout": "1m30s",
        "bootstrap": {"configRef": reference("bootstrap", "KubeadmConfig", "alder-mp-0")},
        "infrastructureRef": reference("infrastructure", "AzureMachinePool", "alder-mp-0"),
    }}});
    let change = [
        manifest("Cluster", "alder", cluster),
        manifest("MachinePool", "alder-mp-0", pool),
    ];
    scratch.write("change.json", as_list(&change));
    scratch
        .drift("collect --archive dump.tgz input/pools.yaml")
        .expect(0);
    for state in [STATE, "--against dump.tgz"] {
        let arguments = format!("{state} -f change.json");
        assert_eq!(effects(&scratch, &arguments), ["create now 2"]);
        let changes = scratch.report(&format!("plan {arguments}"))["changes"].to_string();
        assert!(
            changes.contains(r#""nodeDrainTimeoutSeconds":90"#),
            "{changes}"
        );
    }
}

#[test]
fn nothing_is_planned_from_a_manifest_with_lines_left_out() {
    let scratch = Scratch::of(CASE);
    let head =
        "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachinePool\nmetadata: {name: alder-mp-0}\n";
    scratch.write("change.yaml", format!("{head}...\nspec: {{replicas: 0}}\n"));
    let plan = format!("plan {STATE} -f change.yaml");
    scratch.drift(&plan).expect(2).says("change.yaml:4");
    scratch.write("change.yaml", format!("{head}...\n# the end\n"));
    scratch.drift(&plan).expect(0);
}
