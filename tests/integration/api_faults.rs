//! What a live audit makes of a server that misbehaves.

use crate::support::mock::*;
use crate::support::*;
use serde_json::json;

const RULE: &str = "capz/plan-false-drift";

fn audit(script: impl Script) -> (Done, Mock) {
    let mock = Mock::start(script);
    (
        mock.scratch(json!({}))
            .drift("audit -o json --request-timeout 2s"),
        mock,
    )
}

fn assert_named_and_skipped(done: Done, words: &str) {
    assert_eq!(
        check(&done.expect(2).says(words).json(), RULE)["status"],
        "skipped"
    );
}

#[test]
fn only_kinds_that_are_served_and_read_are_listed() {
    let (done, mock) = audit(|_| Reply::Usual);
    assert_eq!(
        finding(&done.expect(1).json(), RULE)["object"]["cluster"],
        "mock"
    );
    assert!(
        mock.seen()
            .iter()
            .all(|request| request.line.starts_with("GET")
                && !request.line.contains("nodes")
                && !request.line.contains("secrets"))
    );
    let other = Mock::start(|_| Reply::Usual);
    other
        .scratch(json!({}))
        .drift("audit --rule cpms")
        .expect(0)
        .says("holds nothing");
    assert!(!other.seen().iter().any(Request::lists_pools));
}

#[test]
fn an_expired_page_token_restarts_the_list() {
    let (done, _) = audit(|request| match request.earlier {
        _ if !request.lists_pools() => Reply::Usual,
        0 => page(&[pool("deleted-since")], "a b"),
        1 => Reply::Json(410, json!({"metadata": {"continue": "inconsistent"}})),
        2 if !request.line.contains("continue") => page(&[pool("one")], "c/d"),
        3 if request.line.ends_with("continue=c%2Fd") => page(&[pool("two")], ""),
        _ => Reply::Text(400, ""),
    });
    assert_eq!(
        list(&done.expect(1).json()["findings"])
            .iter()
            .map(|finding| text(&finding["object"]["name"]))
            .collect::<Vec<_>>(),
        ["one", "two"]
    );
}

#[test]
fn a_busy_server_is_retried_but_not_for_ever() {
    audit(|request| {
        if request.earlier < 2 && request.lists_pools() {
            Reply::Text(429, "slow down")
        } else {
            Reply::Usual
        }
    })
    .0
    .expect(1);
    assert_named_and_skipped(
        audit(|request| {
            if request.lists_pools() {
                Reply::Text(429, "slow down")
            } else {
                Reply::Usual
            }
        })
        .0,
        "429",
    );
}

#[test]
fn no_fault_of_a_list_is_a_pass() {
    type Fault = fn() -> Reply;
    let faults: [(Fault, &str); 6] = [
        (
            || Reply::Json(403, json!({"message": "azuremachinepools is forbidden"})),
            "is forbidden",
        ),
        (|| Reply::Text(410, ""), "410"),
        (
            || Reply::Text(200, "<html>log in</html>"),
            "not what a Kubernetes API server sends",
        ),
        (
            || Reply::Json(200, json!({})),
            "not what a Kubernetes API server sends",
        ),
        (|| page(&[], "again"), "same page"),
        (|| Reply::Never, "no answer in 2 s"),
    ];
    for (fault, words) in faults {
        assert_named_and_skipped(
            audit(move |request| {
                if request.lists_pools() {
                    fault()
                } else {
                    Reply::Usual
                }
            })
            .0,
            words,
        );
    }
}

#[test]
fn a_server_that_never_answers_or_a_stale_api_is_named() {
    assert_named_and_skipped(audit(|_| Reply::Never).0, "no answer");
    assert_named_and_skipped(audit(|_| Reply::Text(401, "")).0, "401 Unauthorized");
    assert_named_and_skipped(
        audit(|request| {
            if request.line == "GET /apis" {
                discovery("Stale", &[])
            } else {
                Reply::Usual
            }
        })
        .0,
        "is unavailable",
    );
}

#[test]
fn a_server_without_aggregated_discovery_is_asked_group_by_group() {
    let (done, _) = audit(|request| match request.line.strip_prefix("GET /apis") {
        Some("") => Reply::Json(
            200,
            json!({
                "kind": "APIGroupList",
                "groups": [{"name": GROUP, "versions": [{"version": "v1beta1"}]}],
            }),
        ),
        Some(path) if path.ends_with("/v1beta1") => {
            Reply::Json(200, json!({"resources": [{"name": "azuremachinepools"}]}))
        }
        _ => Reply::Usual,
    });
    done.expect(1);
}

#[test]
fn a_patch_that_the_server_drops_or_quotes_is_a_failure_that_leaks_nothing() {
    let dropped = Mock::start(|request| {
        if request.line.starts_with("PATCH") {
            Reply::Json(200, pool("workers"))
        } else {
            Reply::Usual
        }
    });
    dropped
        .scratch(json!({}))
        .drift("fix --yes")
        .expect(2)
        .says("does not hold the change");
    assert!(
        dropped
            .seen()
            .iter()
            .filter(|request| request.line.starts_with("PATCH"))
            .all(|request| request.line.contains("dryRun=All"))
    );
    let message = format!("invalid: {{\"data\": \"{}\"}}", CANARIES[0]);
    let quoting = Mock::start(move |request| {
        if request.line.starts_with("PATCH") {
            Reply::Json(422, json!({ "message": message }))
        } else {
            Reply::Usual
        }
    });
    quoting
        .scratch(json!({}))
        .drift("fix --yes")
        .expect(2)
        .says("422")
        .keeps_secrets();
}

#[test]
fn an_object_that_always_conflicts_is_given_up() {
    let mock = Mock::start(|request| {
        if request.line.starts_with("PATCH") {
            Reply::Text(409, "")
        } else {
            Reply::Usual
        }
    });
    mock.scratch(json!({}))
        .drift("fix --yes")
        .expect(2)
        .says("keeps changing");
}

#[test]
fn paths_alone_never_touch_a_cluster() {
    let mock = Mock::start(|_| Reply::Usual);
    let scratch = mock.scratch(json!({}));
    scratch.write("pool.yaml", example("azure.yaml"));
    scratch.drift("audit .").expect(1);
    assert!(mock.seen().is_empty());
}
