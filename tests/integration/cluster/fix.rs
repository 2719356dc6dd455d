use super::audit::FOUNDING;
use super::server::*;
use crate::support::terminal::Terminal;
use crate::support::*;
use serde_json::{Value, json};

const POOL: &str = "azuremachinepool larch-mp-0 -n team-larch";
const SET: &str = "controlplanemachineset cluster -n openshift-machine-api";
const STRATEGIES: &str = "--strategy adopt-machines,annotate-zone,stop-churn";

fn strategy(server: &Server) -> Value {
    server.get(POOL)["spec"]["strategy"]["rollingUpdate"].clone()
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn the_founding_faults_are_mended_live_and_the_printed_command_reverses_it() {
    let server = server_with(&FOUNDING.map(objects_of).concat());
    let scratch = server.scratch();
    let before = scratch.report("audit");
    scratch.drift("fix").expect(2).says("no terminal");
    scratch
        .drift("fix --dry-run=server")
        .expect(1)
        .says("would accept");
    scratch
        .drift("fix --yes --rule cpms")
        .expect(1)
        .says("only with --strategy adopt-machines");
    assert_eq!(scratch.report("audit"), before);

    let done = kubectl(&scratch, &format!("drift fix --yes {STRATEGIES}"))
        .run()
        .says("Applied 3 of 3")
        .says(&server.url);
    assert_eq!(strategy(&server)["maxUnavailable"], 0);
    assert!(
        ["cpms/template-drift", "gardener/zone-annotation-missing"]
            .iter()
            .all(|rule| check(&scratch.report("audit"), rule)["status"] == "passed")
    );
    scratch
        .drift(&format!("fix --yes {STRATEGIES}"))
        .says("Nothing to do");
    scratch
        .program("sh")
        .args(["-c", &done.way_back()])
        .run()
        .expect(0);
    assert_eq!(scratch.report("audit"), before);
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn the_emitted_script_applies_all_or_refuses_a_cluster_that_has_changed() {
    let server = server_with(&FOUNDING.map(objects_of).concat());
    let scratch = server.scratch();
    let before = scratch.report("audit");
    scratch
        .drift(&format!("fix --yes {STRATEGIES} --emit out"))
        .expect(1);
    let run = |script: &str| scratch.program("sh").arg(script).run();
    let master = "machines.machine.openshift.io demo-x7k2p-master-1 -n openshift-machine-api";
    for (what, path, changed, original) in [
        (
            POOL,
            "/spec/strategy/rollingUpdate/maxUnavailable",
            json!(2),
            json!(1),
        ),
        (
            master,
            "/spec/providerSpec/value/instanceType",
            json!("m5.large"),
            json!("m6i.4xlarge"),
        ),
    ] {
        server.patch(what, path, changed);
        run("out/apply.sh").expect(1).says("Nothing was changed");
        server.patch(what, path, original);
        assert_eq!(scratch.report("audit"), before);
    }
    run("out/apply.sh").expect(0);
    scratch
        .drift(&format!("fix --yes {STRATEGIES}"))
        .says("Nothing to do");
    run("out/undo.sh").expect(0);
    assert_eq!(scratch.report("audit"), before);
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_write_that_races_the_prompt_is_asked_about_only_if_it_changes_the_patch() {
    for (path, value, is_asked_again) in [
        ("/metadata/labels/x", json!("y"), false),
        (
            "/spec/strategy/rollingUpdate/deletePolicy",
            json!("Newest"),
            true,
        ),
    ] {
        let server = server_with(&objects_of(FOUNDING[1]));
        let scratch = server.scratch();
        let mut terminal = Terminal::start(kubectl(&scratch, "drift fix"));
        assert!(
            terminal
                .wait_for("[y/N]")
                .contains(&format!("context admin ({})", server.url))
        );
        server.patch(POOL, path, value);
        terminal.0.send_line("y").unwrap();
        if is_asked_again {
            assert!(terminal.answer("[y/N]", "y").contains("Newest"));
        }
        assert!(terminal.finish().1.contains("Applied 1"));
        assert_eq!(
            strategy(&server),
            json!({"deletePolicy": "Oldest", "maxSurge": "25%", "maxUnavailable": 0})
        );
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_master_that_changes_during_the_prompt_stops_its_template_from_being_patched() {
    let server = server_with(&objects_of(FOUNDING[2]));
    let scratch = server.scratch();
    let mut terminal = Terminal::start(scratch.command("fix"));
    terminal.wait_for("[y/N]");
    server.patch(
        "machines.machine.openshift.io demo-x7k2p-master-1 -n openshift-machine-api",
        "/spec/providerSpec/value/instanceType",
        json!("m5.large"),
    );
    terminal.0.send_line("y").unwrap();
    terminal.answer("[N]", "n");
    assert_eq!(terminal.finish().0, 1);
    assert_eq!(
        server.get(SET).pointer(TEMPLATE).unwrap()["instanceType"],
        "m6i.xlarge"
    );
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_user_who_may_read_but_not_patch_changes_nothing() {
    let server = server_with(
        &[
            objects_of(FOUNDING[1]),
            grant("reader", None, &["*"], &["*"], &["get", "list"]).to_vec(),
        ]
        .concat(),
    );
    server
        .scratch()
        .drift("fix --context viewer --yes")
        .expect(2)
        .says("403")
        .says("0 of 1 patches landed");
    assert_eq!(strategy(&server)["maxUnavailable"], 1);
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_fix_that_fails_part_way_says_what_landed() {
    // A policy that lets the dry run through, and refuses the real patch to one master.
    let api = "admissionregistration.k8s.io/v1";
    let rule = json!({"apiGroups": ["machine.openshift.io"], "apiVersions": ["*"], "operations": ["UPDATE"], "resources": ["machines"]});
    // It lingers for a moment after it is deleted, so it must match no other test's objects.
    let validation =
        json!({"expression": "request.dryRun || object.metadata.name != 'demo-7kq2x-master-1'"});
    let policy = [
        json!({"apiVersion": api, "kind": "ValidatingAdmissionPolicy", "metadata": {"name": "p"}, "spec": {"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]}}),
        json!({"apiVersion": api, "kind": "ValidatingAdmissionPolicyBinding", "metadata": {"name": "p"}, "spec": {"policyName": "p", "validationActions": ["Deny"]}}),
    ];
    let server = server_with(&[objects_of("mapi/live-edit-ignored"), policy.to_vec()].concat());
    let masters = server
        .kubectl("get machines.machine.openshift.io -n openshift-machine-api -o name")
        .run()
        .out;
    let guarded = masters
        .lines()
        .find(|name| name.ends_with("master-1"))
        .unwrap();
    assert!(eventually(|| server
        .kubectl(&format!(
            "label {guarded} -n openshift-machine-api --overwrite probe={}",
            std::time::UNIX_EPOCH.elapsed().unwrap().as_millis()
        ))
        .run()
        .status
        != 0));
    let scratch = server.scratch();
    let before = verdicts(&scratch.report("audit"));
    let fix = "fix --rule mapi --yes --allow-disruptive --strategy record-instance";
    let done = scratch.drift(fix).expect(2).says("1 of 3 patches landed");
    assert_ne!(verdicts(&scratch.report("audit")), before);
    scratch
        .program("sh")
        .args(["-c", &done.way_back()])
        .run()
        .expect(0);
    assert_eq!(verdicts(&scratch.report("audit")), before);
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn the_script_that_holds_a_rollout_still_works_once_a_master_is_gone() {
    let server = server_with(&objects_of(FOUNDING[2]));
    let scratch = server.scratch();
    for strategy in ["adopt-machines", "hold-rollout"] {
        scratch
            .drift(&format!(
                "fix --yes --strategy {strategy} --emit {strategy}"
            ))
            .says("Wrote");
    }
    let master = "machines.machine.openshift.io demo-x7k2p-master-1 -n openshift-machine-api";
    server.patch(master, "/metadata/finalizers", json!([]));
    server.kubectl(&format!("delete {master}")).run().expect(0);
    let apply = |folder: &str| {
        scratch
            .program("sh")
            .arg(format!("{folder}/apply.sh"))
            .run()
    };
    apply("adopt-machines")
        .expect(1)
        .says("Nothing was changed");
    apply("hold-rollout").expect(0);
    assert_eq!(server.get(SET)["spec"]["strategy"]["type"], "OnDelete");
}
