//! Logins that only a real API server can check.

use super::server::*;
use crate::support::mock::kubeconfig;
use crate::support::*;
use serde_json::json;

/// OpenSSL has `-x509v1` from 3.2. Before that, `x509 -req` writes version 1.
const ISSUE_V1: &str = r#"
ask() { openssl req -new -key "$0/client.key" -subj /O=system:masters/CN=old "$@"; }
ask -x509v1 -config /dev/null -CA "$0/ca.crt" -CAkey "$0/ca.key" -out old.crt ||
  ask | openssl x509 -req -CA "$0/ca.crt" -CAkey "$0/ca.key" -set_serial 7 -out old.crt
openssl x509 -in old.crt -noout -text"#;

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn an_x509_v1_client_certificate_is_sent_as_it_is() {
    let server = server_with(&objects_of("capz/gallery-plan-rolls-forever"));
    let (name, cluster, _) = server.context("microk8s", "");
    let user =
        json!({"client-certificate": "old.crt", "client-key": server.home.path("client.key")});
    let scratch = Scratch::with("kubeconfig", kubeconfig(&[(name, cluster, user)]));
    let mut issue = scratch.program("sh");
    issue.args(["-c", ISSUE_V1]).arg(server.home.path(""));
    issue.run().expect(0).says("Version: 1");
    scratch
        .drift("audit")
        .expect(1)
        .says("capz/plan-false-drift");
}
