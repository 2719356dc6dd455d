//! How kubeconfig files are found, read and merged.

use crate::support::mock::*;
use crate::support::*;
use serde_json::{Value, json};

fn config_of(mock: &Mock) -> Value {
    let text = kubeconfig(&[("mock", mock.cluster.clone(), json!({"token": "own"}))]);
    serde_json::from_str(&text).unwrap()
}

fn add(config: &mut Value, list: &str, entry: Value) {
    config[list].as_array_mut().unwrap().push(entry);
}

#[test]
fn files_merge_and_the_first_to_set_a_name_wins() {
    let mock = Mock::secure(|_| Reply::Usual);
    let scratch = mock.scratch(json!({"token": "own"}));
    scratch.write("empty", "");
    scratch.write("sub/token", "first");
    scratch.write(
        "sub/first",
        "current-context: ''\nusers: [{name: mock, user: {tokenFile: token}}]",
    );
    let listed = std::env::join_paths(["missing", "", "empty", "sub/first", "kubeconfig"]).unwrap();
    scratch
        .command("audit")
        .env("KUBECONFIG", listed)
        .run()
        .expect(1);
    assert_eq!(mock.authorizations(), ["Bearer first"]);
    assert!(
        mock.seen()[0]
            .header("user-agent")
            .unwrap()
            .starts_with("kubectl-drift/")
    );
}

#[test]
fn only_the_entries_in_use_must_make_sense() {
    let mock = Mock::secure(|_| Reply::Usual);
    let mut config = config_of(&mock);
    add(
        &mut config,
        "contexts",
        json!({"name": "old", "context": {"user": "mock"}}),
    );
    add(
        &mut config,
        "clusters",
        json!({"name": "old", "cluster": null}),
    );
    add(
        &mut config,
        "users",
        json!({"user": {"exec": {"interactiveMode": ""}}}),
    );
    add(
        &mut config,
        "users",
        json!({"name": "odd", "user": {"token": [CANARIES[0]]}}),
    );
    let scratch = Scratch::with("kubeconfig", config.to_string());
    scratch.drift("audit").expect(1);
    scratch
        .drift("audit --user odd")
        .expect(2)
        .says("`token` has a wrong type")
        .keeps_secrets();
    scratch
        .drift("audit --cluster old")
        .expect(2)
        .says("cluster old has no server");
    for entry in ["context", "cluster", "user"] {
        scratch
            .drift(&format!("audit --{entry} nope"))
            .expect(2)
            .says(&format!("no {entry} nope"));
    }
}

#[test]
fn a_repeated_key_counts_last_but_a_repeated_name_is_an_error() {
    let mock = Mock::secure(|_| Reply::Usual);
    let mut config = config_of(&mock);
    let yaml = serde_saphyr::to_string(&config).unwrap();
    let appended =
        format!("\u{feff}current-context: gone\nusers: []\n{yaml}").replace('\n', "\r\n");
    Scratch::with("kubeconfig", appended)
        .drift("audit")
        .expect(1);
    add(
        &mut config,
        "clusters",
        json!({"name": "mock", "cluster": {}}),
    );
    let done = Scratch::with("kubeconfig", config.to_string()).drift("audit");
    done.expect(2).says("two clusters are named mock");
}

#[test]
fn a_broken_file_is_named_and_not_quoted() {
    let broken = format!("kind: Config\nusers: [{{token: {}", CANARIES[0]);
    let done = Scratch::with("kubeconfig", broken).drift("audit");
    done.expect(2)
        .says("is not a valid kubeconfig: its YAML breaks at line")
        .keeps_secrets();
    let done = Scratch::with("kubeconfig", "kind: Pod").drift("audit");
    done.expect(2).says("another kind of document");
}

#[test]
fn no_kubeconfig_and_no_current_context_are_told_apart() {
    Scratch::new()
        .drift("audit")
        .expect(2)
        .says("no kubeconfig was found");
    let done = Scratch::with("kubeconfig", "kind: Config").drift("audit");
    done.expect(2).says("selects no cluster");
}

#[test]
fn a_server_with_no_scheme_is_plain_http() {
    let mock = Mock::start(|_| Reply::Usual);
    let server = mock.url.trim_start_matches("http://");
    Scratch::new()
        .drift(&format!("audit --server {server}"))
        .expect(1);
}

#[test]
fn a_servers_path_goes_before_each_request() {
    let mock = Mock::start(|_| Reply::Text(404, ""));
    Scratch::new()
        .drift(&format!("audit -s {}/k8s/c-1/?a=b", mock.url))
        .expect(2);
    assert_eq!(mock.seen()[0].line, "GET /k8s/c-1/apis");
}
