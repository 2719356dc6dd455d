//! Exec credential plugins: when they run, what they are told, and what is made of their answer.

use crate::support::mock::*;
use crate::support::pki::{Certificate, Profile};
use crate::support::terminal::Terminal;
use crate::support::*;
use serde_json::{Value, json};

const VERSION: &str = "client.authentication.k8s.io/v1beta1";

fn user() -> Value {
    json!({"exec": {"apiVersion": VERSION, "command": "mint"}})
}

/// A plugin that records its run, runs `first`, and then gives `$token`. `$n` counts its runs.
fn install(scratch: &Scratch, first: &str) {
    let answer =
        json!({"apiVersion": VERSION, "kind": "ExecCredential", "status": {"token": "$token"}});
    let record = r#"echo "$KUBERNETES_EXEC_INFO" >> calls; n=$(grep -c . calls); token=minted"#;
    scratch.write("calls", "");
    scratch.script(
        "mint",
        &format!("{record}\n{first}\ncat <<END\n{answer}\nEND"),
    );
}

fn calls(scratch: &Scratch) -> Vec<Value> {
    let calls = scratch.read("calls");
    calls
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn taking_only_minted() -> Mock {
    Mock::secure(|request| match request.header("authorization") {
        Some("Bearer minted") => Reply::Usual,
        _ => Reply::Text(401, ""),
    })
}

fn fleet(mock: &Mock, size: usize) -> Scratch {
    let names: Vec<String> = (0..size).map(|number| format!("c{number}")).collect();
    let context = |name| (name, mock.cluster.clone(), user());
    let contexts: Vec<_> = names.iter().map(String::as_str).map(context).collect();
    Scratch::with("kubeconfig", kubeconfig(&contexts))
}

#[test]
fn a_plugin_runs_once_with_its_arguments_and_its_cluster() {
    let mut mock = taking_only_minted();
    mock.cluster["extensions"] = json!([{
        "name": "client.authentication.k8s.io/exec",
        "extension": {"gardenClusterIdentity": "live", "empty": ""},
    }]);
    let mut user = user();
    user["exec"]["provideClusterInfo"] = true.into();
    user["exec"]["args"] = json!(["", "a b"]);
    user["exec"]["env"] = json!([{"name": "HOME", "value": ""}]);
    let scratch = mock.scratch(user);
    install(&scratch, r#"[ "$#|$2|$HOME" = "2|a b|" ] || exit 9"#);
    scratch.drift("audit").expect(1);
    let cluster = json!({
        "server": mock.url,
        "certificate-authority-data": mock.cluster["certificate-authority-data"],
        "config": {"gardenClusterIdentity": "live", "empty": ""},
    });
    let spec = json!({"interactive": false, "cluster": cluster});
    assert_eq!(
        calls(&scratch),
        [json!({"apiVersion": VERSION, "kind": "ExecCredential", "spec": spec})]
    );
}

#[test]
fn any_other_credential_means_that_the_plugin_is_not_run() {
    let authority = Certificate::authority();
    let leaf = authority.issue(Profile::default());
    let mock = Mock::showing(&leaf, &authority, |_| Reply::Usual);
    let others = [
        json!({"token": "own"}),
        json!({"username": "ann", "password": "pw"}),
        json!({"client-certificate-data": leaf.data(), "client-key-data": leaf.key_data()}),
    ];
    for mut other in others {
        other["exec"] = user()["exec"].take();
        let scratch = mock.scratch(other);
        install(&scratch, "");
        scratch.drift("audit").expect(1);
        assert!(calls(&scratch).is_empty());
    }
}

#[test]
fn after_a_401_it_runs_once_more_and_only_a_new_credential_is_tried() {
    let runs = [
        ("[ $n = 1 ] && token=stale", 1, 2),
        ("token=stale", 2, 1),
        ("token=stale$n", 2, 2),
    ];
    for (first, status, tries) in runs {
        let mock = taking_only_minted();
        let scratch = mock.scratch(user());
        install(&scratch, first);
        scratch.drift("audit").expect(status);
        assert_eq!(calls(&scratch).len(), 2);
        let seen = mock.seen();
        assert_eq!(
            seen.iter()
                .filter(|request| request.line == "GET /apis")
                .count(),
            tries
        );
    }
}

#[test]
fn a_failure_is_named_and_the_output_is_not() {
    let mock = taking_only_minted();
    let scratch = mock.scratch(user());
    scratch
        .drift("audit")
        .expect(2)
        .says("plugin mint was not found");
    let faults = [
        (
            format!("echo {}; exit 1", CANARIES[0]),
            "plugin mint failed",
        ),
        (
            format!("echo {}; exit 0", CANARIES[0]),
            "did not print an ExecCredential",
        ),
        (format!(r"token='{}\n'", CANARIES[0]), "holds a line break"),
        ("token=".to_owned(), "neither a token nor a certificate"),
    ];
    for (first, words) in faults {
        install(&scratch, &first);
        scratch
            .drift("audit")
            .expect(2)
            .says("no login")
            .says(words)
            .keeps_secrets();
    }
    assert!(mock.seen().is_empty());
}

#[test]
fn an_entry_that_kubectl_refuses_is_not_run() {
    let faults = [
        ("interactiveMode", "Always", "needs a terminal"),
        (
            "apiVersion",
            "client.authentication.k8s.io/v1",
            "has no interactiveMode",
        ),
        (
            "apiVersion",
            "client.authentication.k8s.io/v1alpha1",
            "needs the apiVersion",
        ),
    ];
    let mock = taking_only_minted();
    for (key, value, words) in faults {
        let mut user = user();
        user["exec"][key] = value.into();
        let scratch = mock.scratch(user);
        install(&scratch, "");
        scratch.drift("audit").expect(2).says(words);
        assert!(calls(&scratch).is_empty());
    }
}

#[test]
fn its_deadline_is_the_clusters_unless_a_requests_is_given() {
    let scratch = taking_only_minted().scratch(user());
    install(&scratch, "exec sleep 60");
    for flag in ["--cluster-timeout", "--request-timeout"] {
        let done = scratch.drift(&format!("audit {flag} 500ms"));
        done.expect(2)
            .says(&format!("gave no answer in 0.5 s (raise {flag})"));
    }
}

#[test]
fn with_no_terminal_plugins_run_side_by_side() {
    let scratch = fleet(&taking_only_minted(), 12);
    install(
        &scratch,
        "until [ $(grep -c . calls) = 12 ]; do sleep 0.2; done",
    );
    scratch
        .drift("audit --all-contexts --cluster-timeout 60s")
        .expect(1);
}

#[test]
fn plugins_that_can_prompt_take_turns() {
    let scratch = fleet(&taking_only_minted(), 3);
    install(&scratch, "mkdir turn || exit 9; sleep 0.2; rmdir turn");
    let (status, screen) = Terminal::start(scratch.command("audit --all-contexts")).finish();
    assert_eq!(status, 1, "{screen}");
    assert!(
        calls(&scratch)
            .iter()
            .all(|call| call["spec"]["interactive"] == true)
    );
}
