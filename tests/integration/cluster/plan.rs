//! `plan` on a real API server: it writes nothing, and reading is enough.

use super::server::*;
use crate::plan::demo::{self, actions, differences};
use crate::support::*;
use serde_json::{Value, json};

const EVERYTHING: &str = "controlplanemachinesets,machinesets.machine.openshift.io,machines.machine.openshift.io,configmaps,secrets \
                          -n openshift-machine-api --show-managed-fields";

fn holder(kind: &str, name: &str, value: &str) -> Value {
    let metadata = json!({"name": name, "namespace": "openshift-machine-api"});
    let key = if kind == "Secret" {
        "stringData"
    } else {
        "data"
    };
    json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, key: {"a": value}})
}

fn with_readers() -> Vec<Value> {
    let readers = grant("plan-readers", None, &["*"], &["*"], &["get", "list"]);
    [demo::objects(), readers.to_vec()].concat()
}

fn merged(report: &Value) -> Vec<&str> {
    let changes = list(&report["changes"]).iter();
    changes.map(|change| text(&change["merged"])).collect()
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn every_kind_of_write_is_tried_and_nothing_changes() {
    let held = [
        holder("ConfigMap", "old", "1"),
        holder("ConfigMap", "gone", "1"),
        holder("Secret", "key", CANARIES[0]),
    ];
    let server = server_with(&[demo::objects(), held.to_vec()].concat());
    let scratch = server.scratch();
    scratch.write("change/1.yaml", demo::resize());
    scratch.write(
        "change/2.json",
        as_list(&[
            holder("ConfigMap", "new", "1"),
            holder("Secret", "key", CANARIES[1]),
        ]),
    );
    let before = server.get(EVERYTHING);
    for flags in ["", "--server-side --force-conflicts"] {
        let others = r#"--patch cm/old={"data":{"a":"2"}} --delete configmap/gone --delete machine/demo-worker-a-7xk2p"#;
        let done = kubectl(
            &scratch,
            &format!("drift plan -f change {others} {flags} -o json"),
        )
        .run();
        let report = done.expect(1).keeps_secrets().json();
        assert_eq!(
            actions(&report["changes"]),
            [
                "update cluster",
                "update demo-worker-a",
                "create new",
                "update key",
                "update old",
                "delete gone",
                "delete demo-worker-a-7xk2p"
            ]
        );
        assert_eq!(merged(&report), ["by-server"; 7]);
        assert!(actions(&report["effects"]).contains(&"replace demo-master-0".to_owned()));
    }
    assert_eq!(server.get(EVERYTHING), before);
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_user_who_may_only_read_gets_the_same_plan() {
    let server = server_with(&with_readers());
    let scratch = server.scratch();
    scratch.write("resize.yaml", demo::resize());
    assert!(eventually(|| kubectl(
        &scratch,
        "--context viewer get nodes"
    )
    .run()
    .status
        == 0));
    let done = scratch
        .drift("plan -f resize.yaml --all-contexts -o json")
        .expect(1);
    let report = done
        .says("viewer: the server's dry run is refused for want of rights")
        .json();
    assert_eq!(
        merged(&report),
        ["by-server", "locally", "by-server", "locally"]
    );
    let [of_admin, of_viewer] = ["admin", "viewer"].map(|cluster| {
        let effects = list(&report["effects"]).iter();
        actions(
            &effects
                .filter(|effect| effect["object"]["cluster"] == cluster)
                .cloned()
                .collect(),
        )
    });
    assert_eq!((of_admin.len(), of_admin), (4, of_viewer));
    assert_eq!(
        report["changes"][0]["differences"],
        report["changes"][1]["differences"]
    );
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn the_gates_in_the_docs_run_with_the_role_that_is_shipped() {
    let role = objects_under(&repository("deploy/role.yaml"))
        .into_iter()
        .find(|object| object["kind"] == "ClusterRole");
    let mut readers = grant("plan-gate", None, &[], &[], &[]);
    readers[0]["rules"] = role.unwrap()["rules"].take();
    let server = server_with(&[demo::objects(), readers.to_vec()].concat());
    let scratch = server.scratch();
    kubectl(&scratch, "config use-context viewer")
        .run()
        .expect(0);
    assert!(eventually(
        || kubectl(&scratch, "get nodes").run().status == 0
    ));
    scratch.write(
        "overlays/prod/kustomization.yaml",
        "resources: [resize.yaml]\n",
    );
    scratch.write("overlays/prod/resize.yaml", demo::resize());
    let page = std::fs::read_to_string(repository("docs/ci.md")).unwrap();
    let commands: Vec<&str> = page
        .lines()
        .filter_map(|line| Some(&line[line.find("kubectl drift plan -k")?..]))
        .collect();
    assert_eq!(commands.len(), 2);
    for command in commands {
        for (accept, status) in [("", 1), ("--accept=replace,delete", 0)] {
            let mut shell = scratch.program("bash");
            shell
                .env("CONFIG", scratch.read("kubeconfig"))
                .env("ACCEPT", accept);
            shell.args(["-c", command]).run().expect(status);
        }
    }
    assert!(scratch.read("plan.md").contains("replaces all 3 masters"));
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn what_admission_forbids_is_refused_and_not_taken_for_a_lack_of_rights() {
    let head = |kind: &str, spec: Value| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "frozen"}, "spec": spec});
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["configmaps"]});
    let validation = json!({"expression": "object.metadata.name != 'frozen'", "messageExpression": "'no ' + object.data.a", "reason": "Forbidden"});
    let policy = [
        head(
            "ValidatingAdmissionPolicy",
            json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]}),
        ),
        head(
            "ValidatingAdmissionPolicyBinding",
            json!({"policyName": "frozen", "validationActions": ["Deny"]}),
        ),
    ];
    let server = server_with(&[demo::objects(), policy.to_vec()].concat());
    let scratch = server.scratch();
    scratch.write(
        "map.json",
        holder("ConfigMap", "frozen", CANARIES[0]).to_string(),
    );
    assert!(eventually(|| kubectl(
        &scratch,
        "create --dry-run=server -f map.json"
    )
    .run()
    .status
        != 0));
    let report = scratch
        .drift("plan -f map.json -o json")
        .expect(1)
        .keeps_secrets()
        .says("no (not shown)")
        .json();
    assert_eq!(
        (actions(&report["changes"]), merged(&report)),
        (vec!["refused frozen".into()], vec!["by-server"])
    );
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn what_one_dry_run_cannot_see_is_merged_locally_and_said() {
    let server = server_with(&demo::objects());
    let scratch = server.scratch();
    let patch = |replicas| {
        format!(
            r#"--patch machineset/{}={{"spec":{{"replicas":{replicas}}}}}"#,
            demo::WORKERS
        )
    };
    let twice = scratch.drift(&format!("plan {} {} -o json", patch(3), patch(4)));
    let report = twice
        .expect(0)
        .says("one edit of an object at a time")
        .json();
    assert_eq!(differences(&report), json!([["spec.replicas", 2, 4]]));

    let mut map = holder("ConfigMap", "new", "1");
    map["metadata"]["namespace"] = "unborn".into();
    scratch.write("map.json", map.to_string());
    scratch.write(
        "home.json",
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "unborn"}})
            .to_string(),
    );
    scratch
        .drift("plan -f map.json")
        .expect(1)
        .says("is refused");
    scratch
        .drift("plan -f home.json -f map.json")
        .expect(0)
        .says("the same change creates");
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_dump_of_a_live_cluster_keeps_its_managers() {
    let server = server_with(&demo::objects());
    let scratch = server.scratch();
    scratch.write("resize.yaml", demo::resize());
    scratch.drift("collect --archive dump.tar.gz").expect(0);
    scratch
        .drift("plan -f resize.yaml --server-side")
        .expect(1)
        .says("kubectl-create");
    scratch
        .drift("plan -f resize.yaml --server-side --against dump.tar.gz")
        .expect(1)
        .says("belongs to kubectl-create");
}
