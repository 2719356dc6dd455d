use super::server::*;
use crate::support::mock::kubeconfig;
use crate::support::*;
use serde_json::{Value, json};

pub const FOUNDING: [&str; 3] = [
    "gardener/restore-loses-zone-annotation",
    "capz/gallery-plan-rolls-forever",
    "cpms/template-reverts-master-edit",
];

/// A manifest has no uid, so it is offered one fix more than the stored object.
fn differences(report: &Value) -> Vec<Vec<Value>> {
    verdicts(report)
        .iter()
        .map(|verdict| list(verdict)[..4].to_vec())
        .collect()
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn the_founding_faults_are_found_live_as_in_their_files() {
    for name in FOUNDING {
        let server = server_with(&objects_of(name));
        let live = kubectl(&server.scratch(), "drift audit -o json")
            .run()
            .expect(1)
            .keeps_secrets()
            .json();
        assert_eq!(
            differences(&live),
            differences(&Scratch::of(name).report("audit input")),
            "{name}"
        );
    }
    kubectl(&server_with(&[]).scratch(), "drift audit")
        .run()
        .expect(0)
        .says("holds nothing");
}

#[test]
#[ignore = "needs etcd, etcdctl, kube-apiserver and kubectl"]
fn an_etcd_snapshot_and_a_collected_dump_audit_as_the_live_cluster_does() {
    let mut objects = [
        "cpms/control-plane-node-without-machine",
        FOUNDING[0],
        FOUNDING[1],
    ]
    .map(objects_of)
    .concat();
    // The case has only a part of its status, which upstream's CRD refuses.
    objects.retain(|object| object["kind"] != "ClusterVersion");
    let server = server_with(&objects);
    let scratch = server.scratch();
    scratch
        .program("etcdctl")
        .args([
            "--endpoints",
            &server.etcd,
            "snapshot",
            "save",
            "snapshot.db",
        ])
        .run()
        .expect(0);
    kubectl(&scratch, "drift collect --archive dump.tar.gz")
        .run()
        .expect(0);
    let live = scratch.report("audit");
    assert!(
        !finding(&live, "cpms/unmanaged-master").is_null()
            && !finding(&live, "gardener/extension-too-old").is_null()
    );
    for file in ["snapshot.db", "dump.tar.gz"] {
        let stored = scratch
            .drift(&format!("audit {file} -o json"))
            .expect(1)
            .json();
        assert_eq!(
            (verdicts(&stored), &stored["checks"]),
            (verdicts(&live), &live["checks"]),
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_refusal_is_a_problem_and_one_namespace_may_still_be_read() {
    let own = grant("own", Some("team-larch"), &["*"], &["*"], &["list"]);
    let server = server_with(&[objects_of(FOUNDING[1]), own.to_vec()].concat());
    let scratch = server.scratch();
    let refused = scratch
        .drift("audit --context viewer -o json")
        .expect(2)
        .says("403")
        .json();
    assert_eq!(
        check(&refused, "capz/plan-false-drift")["status"],
        "skipped"
    );
    scratch
        .drift("audit --context viewer -n team-larch --rule capz")
        .expect(1)
        .says("capz/plan-false-drift");
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn forty_contexts_are_audited_though_one_never_answers() {
    let server = server_with(&objects_of(FOUNDING[2]));
    let silent = mock::Mock::start(|_| mock::Reply::Never);
    let names: Vec<String> = (1..40).map(|number| format!("prod-{number:02}")).collect();
    let contexts = names
        .iter()
        .map(|name| server.context(name, "admin"))
        .chain([("prod-00", json!({"server": silent.url}), json!({}))]);
    let scratch = Scratch::with("kubeconfig", kubeconfig(&contexts.collect::<Vec<_>>()));
    let screen = kubectl(&scratch, "drift audit --context prod-*")
        .run()
        .expect(2)
        .says("prod-00 NOT READ")
        .out;
    assert_eq!(screen.matches("The master differs").count(), 1);
    assert_eq!(
        screen
            .lines()
            .filter(|line| line.ends_with("error: cpms/template-drift"))
            .count(),
        39,
        "{screen}"
    );
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn the_shipped_role_audits_like_an_admin_and_cannot_write() {
    let server = server_with(&FOUNDING.map(objects_of).concat());
    server
        .kubectl("apply -f")
        .arg(repository("deploy"))
        .run()
        .expect(0);
    let token = server
        .kubectl("create token kubectl-drift -n kubectl-drift")
        .run()
        .expect(0)
        .out;
    let scratch = Scratch::with(
        "kubeconfig",
        kubeconfig(&[server.context("admin", token.trim())]),
    );
    let job = server.get("cronjob kubectl-drift -n kubectl-drift");
    let arguments: Vec<&str> = list(
        job.pointer("/spec/jobTemplate/spec/template/spec/containers/0/args")
            .unwrap(),
    )
    .iter()
    .map(text)
    .collect();
    // The folder stands for the volume. The second run finds nothing new.
    let arguments = arguments.join(" ").replace("=/state/", "=./");
    scratch
        .drift(&arguments)
        .expect(1)
        .says("Secrets could not be listed");
    scratch.drift(&arguments).expect(0).says("No new error");
    server.get("pvc kubectl-drift -n kubectl-drift");
    assert_eq!(scratch.report("audit"), server.scratch().report("audit"));
    scratch.drift("fix --yes --rule capz").expect(2).says("403");
    server
        .kubectl("apply -f")
        .arg(repository("deploy/optional"))
        .run()
        .expect(0);
    assert!(eventually(|| !scratch
        .drift("audit")
        .keeps_secrets()
        .err
        .contains("Secrets")));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs etcd, kube-apiserver, kubectl, and unshare with user namespaces"]
fn in_a_pod_the_service_account_is_used() {
    let server = server_with(&objects_of(FOUNDING[1]));
    let authority = server.context("", "").1["certificate-authority"].clone();
    // A mount namespace of the test's own holds the files that a kubelet would mount.
    let pod = r#"mount -t tmpfs pod /var/run && account=/var/run/secrets/kubernetes.io/serviceaccount && mkdir -p $account &&
        printf admin > $account/token && printf default > $account/namespace && cp "$0" $account/ca.crt && kubectl-drift audit"#;
    let scratch = Scratch::new();
    let mut command = scratch.program("unshare");
    command.args([
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        pod,
        text(&authority),
    ]);
    command.env("KUBERNETES_SERVICE_HOST", "127.0.0.1").env(
        "KUBERNETES_SERVICE_PORT",
        server.url.rsplit(':').next().unwrap(),
    );
    command.run().expect(1).says("capz/plan-false-drift");
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_client_certificate_works_from_flags_and_from_a_plugin_as_gardenlogin_gives_it() {
    let server = server_with(&objects_of(FOUNDING[1]));
    let (name, cluster, _) = server.context("shoot", "");
    let scratch = Scratch::with(
        "kubeconfig",
        kubeconfig(&[(name, cluster.clone(), json!({}))]),
    );
    let [certificate, key] = ["client.crt", "client.key"].map(|file| server.home.read(file));
    scratch.write("c", &certificate);
    scratch.write("k", &key);
    scratch.drift("audit").expect(2);
    scratch
        .drift("audit --client-certificate c --client-key k")
        .expect(1);

    scratch.write(
        "credential",
        json!({
            "apiVersion": "client.authentication.k8s.io/v1",
            "kind": "ExecCredential",
            "status": {"clientCertificateData": certificate, "clientKeyData": key},
        })
        .to_string(),
    );
    scratch.script("login", "cat credential");
    // A command with a slash is relative to its kubeconfig.
    let user = json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "./login", "interactiveMode": "Never"}});
    scratch.write("bin/kubeconfig", kubeconfig(&[(name, cluster, user)]));
    scratch.drift("audit --kubeconfig bin/kubeconfig").expect(1);
}
