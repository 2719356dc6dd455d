//! `diff` between a dump and the real API server that it came from.

use super::server::*;
use crate::diff::sides::{Sides, assert_same, changes};
use crate::plan::demo;
use crate::support::*;
use serde_json::{Value, json};

const WORKERS: &str = "machinesets.machine.openshift.io demo-worker-a -n openshift-machine-api";

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn the_one_edit_that_kubectl_made_is_found_with_its_manager() {
    let server = server_with(&demo::objects());
    let scratch = server.scratch();
    scratch.drift("collect --archive before.tar.gz").expect(0);
    assert_same(&scratch.drift("diff before.tar.gz -o json").expect(0).json());

    let size = "/spec/template/spec/providerSpec/value/instanceType";
    server.patch(WORKERS, size, json!("r6i.large"));
    scratch.drift("collect --archive after.tar.gz").expect(0);
    let sides = [
        "before.tar.gz",
        "before.tar.gz admin",
        "before.tar.gz --context admin",
        "before.tar.gz kubeconfig:kubeconfig",
        "before.tar.gz after.tar.gz",
    ];
    for sides in sides {
        let arguments = format!("drift diff {sides} --exit-code -o json");
        let report = kubectl(&scratch, &arguments).run().expect(1).json();
        assert_eq!(changes(&report), ["demo-worker-a instanceType"], "{sides}");
        let difference = &report["changes"][0]["differences"][0];
        assert_eq!(
            [&difference["after"], &difference["manager"]],
            ["r6i.large", "kubectl-patch"]
        );
        assert!(text(&difference["time"]).parse::<jiff::Timestamp>().is_ok());
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_side_that_is_refused_is_a_problem_and_deletes_nothing() {
    let server = server_with(&demo::objects());
    for sides in ["admin viewer", "viewer admin"] {
        let done = server.scratch().drift(&format!("diff {sides} -o json"));
        assert_same(&done.expect(2).says("403").json());
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_move_is_checked_with_the_metadata_of_live_secrets() {
    const SECRETS: &str = "moved/secret-changed";
    let mut sides = Sides::of("clean-move");
    sides.new.set(
        "Secret",
        "ca",
        "/metadata/labels/issued-at-time",
        "1784021400",
    );
    // What the real CRDs require.
    for side in sides.both() {
        side.set(
            "Infrastructure",
            "",
            "/spec/secretRef/name",
            "cloudprovider",
        );
        side.set("Infrastructure", "", "/status/lastOperation", Value::Null);
        side.remove("MachineDeployment", "");
    }
    let mut server = server_with(&sides.old.0);
    let scratch = server.scratch();
    scratch.drift("collect --archive plain.tar.gz").expect(0);
    scratch
        .drift("collect --archive before.tar.gz --secret-metadata")
        .expect(0);
    let dump = String::from_utf8_lossy(&gunzip(&scratch.path("before.tar.gz"))).into_owned();
    assert!(dump.contains("issued-at-time") && !dump.contains(CANARIES[1]));

    let groups = [
        "core.gardener.cloud",
        "extensions.gardener.cloud",
        "machine.sapcloud.io",
    ];
    let readers = grant("no-secrets", None, &groups, &["*"], &["list"]);
    server.load(&[sides.new.0, readers.to_vec()].concat());
    let run = |sides: &str| {
        scratch
            .drift(&format!("diff {sides} --rule moved -o json"))
            .keeps_secrets()
    };
    let report = run("before.tar.gz").expect(1).json();
    assert_eq!(finding(&report, SECRETS)["severity"], "error");
    assert_eq!(
        check(&report, "moved/machines-replaced")["status"],
        "passed"
    );
    assert_eq!(
        check(&run("plain.tar.gz").expect(0).json(), SECRETS)["status"],
        "skipped"
    );
    let refused = run("before.tar.gz viewer")
        .says("Secrets could not be listed")
        .json();
    assert_eq!(check(&refused, SECRETS)["status"], "skipped");
    assert!(!refused["problems"].to_string().contains("Secrets"));
}
