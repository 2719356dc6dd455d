//! A change of what is never shown is still noticed.

use super::demo::*;
use crate::support::*;
use serde_json::{Value, json};

fn holders(secret: &str) -> Vec<Value> {
    let head = |api_version: &str, kind: &str| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "held", "namespace": "a"}});
    let mut objects = vec![
        head("v1", "Secret"),
        head("machineconfiguration.openshift.io/v1", "MachineConfig"),
        head("apps/v1", "Deployment"),
    ];
    objects[0]["stringData"] = json!({"password": secret});
    objects[1]["spec"] = json!({"config": {"files": [{"contents": secret}]}});
    objects[2]["spec"] =
        json!({"template": {"spec": {"containers": [{"name": "a", "env": [{"value": secret}]}]}}});
    objects.into_iter().map(applied).collect()
}

#[test]
fn hidden_values_are_compared_but_are_in_no_format() {
    let scratch = state_with(&holders(CANARIES[0]));
    let same = apply(&scratch, &holders(CANARIES[0]), "").expect(0).json();
    assert_eq!(actions(&same["changes"]), ["unchanged held"; 3]);

    let report = apply(&scratch, &holders(CANARIES[1]), "").expect(2).json();
    assert_eq!(actions(&report["changes"]), ["update held"; 3]);
    assert_eq!(
        differences(&report),
        json!([["stringData.password", null, null]])
    );
    assert_eq!(report["changes"][0]["differences"][0]["hidden"], true);
    assert_eq!(actions(&report["effects"]), ["unknown held"]);
    assert_eq!(
        report["effects"][0]["because"],
        json!(["spec.config.files[0].contents"])
    );
    for format in ["text", "json", "yaml", "markdown", "html", "sarif", "junit"] {
        plan(&scratch, &format!("-f change.json -o {format}"))
            .expect(2)
            .keeps_secrets();
    }
}

#[test]
fn no_message_quotes_a_change() {
    let scratch = state_with(&holders("old"));
    let canary = CANARIES[0];
    scratch.write(
        "broken.yaml",
        format!("kind: Secret\ndata: {{a: {canary}\n"),
    );
    for arguments in [
        "-f broken.yaml".to_owned(),
        format!("--patch secret/held={{{canary}"),
        format!("--patch {{\"a/b\":\"{canary}=\"}}"),
        format!(r#"--patch secret/held=[{{"op":"{canary}"}}]"#),
        format!(r#"--patch secret/held=[{{"op":"test","path":"/stringData","value":"{canary}"}}]"#),
        format!(r#"--patch secret/held={{"metadata":{{"annotations":["{canary}"]}}}}"#),
    ] {
        assert_ne!(
            plan(&scratch, &arguments).keeps_secrets().status,
            0,
            "{arguments}"
        );
    }
}
