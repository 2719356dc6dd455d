//! Which token or password is sent, and that none is ever shown.

use crate::support::mock::*;
use crate::support::*;
use serde_json::{Value, json};

/// The `Authorization` that this user and these flags lead to. The file `token` holds `filed`.
fn sent(user: Value, flags: &str) -> String {
    let mock = Mock::secure(|_| Reply::Usual);
    let scratch = mock.scratch(user);
    scratch.write("token", " filed\r\n");
    scratch.drift(&format!("audit {flags}")).expect(1);
    mock.authorizations().concat()
}

#[track_caller]
fn assert_refused(user: Value, flags: &str, words: &str) {
    let mock = Mock::secure(|_| Reply::Usual);
    let done = mock.scratch(user).drift(&format!("audit {flags}"));
    done.expect(2).says(words).keeps_secrets();
    assert!(mock.seen().is_empty());
}

#[test]
fn the_flag_beats_the_file_which_beats_the_token() {
    let both = json!({"token": "own", "tokenFile": "token"});
    assert_eq!(sent(both.clone(), ""), "Bearer filed");
    assert_eq!(sent(both, "--token given"), "Bearer given");
    assert_eq!(
        sent(json!({"token": "own", "tokenFile": "gone"}), ""),
        "Bearer own"
    );
    assert_refused(json!({"tokenFile": "gone"}), "", "gone cannot be used");
}

#[test]
fn an_empty_field_or_flag_is_unset() {
    let user = json!({
        "token": "", "username": "", "password": "", "tokenFile": "token", "as": "",
        "client-certificate": "", "client-key-data": "", "exec": null,
    });
    let flags = "--token= --context= --kubeconfig= --user= --cluster= --server= --namespace= \
                 --as-group= --client-key= --certificate-authority= --request-timeout=";
    assert_eq!(sent(user, flags), "Bearer filed");
}

#[test]
fn a_password_comes_from_the_kubeconfig_or_the_flags() {
    let ann = "Basic YW5uOnB3";
    assert_eq!(sent(json!({"username": "ann", "password": "pw"}), ""), ann);
    assert_eq!(sent(json!({}), "--username ann --password pw"), ann);
    assert_refused(
        json!({"token": CANARIES[0]}),
        "--username ann",
        "only one may be set",
    );
}

#[test]
fn a_token_that_cannot_be_a_header_is_a_problem() {
    let user = json!({"token": format!("{}\n", CANARIES[0])});
    assert_refused(user, "", "the token holds a line break");
}

#[test]
fn a_removed_auth_provider_names_its_successor() {
    for (name, words) in [
        ("gcp", "gke-gcloud-auth-plugin"),
        ("azure", "kubelogin"),
        ("x", "unknown"),
    ] {
        assert_refused(
            json!({"auth-provider": {"name": name, "config": null}}),
            "",
            words,
        );
    }
}

#[test]
fn over_plain_http_only_the_impersonation_is_sent() {
    let mock = Mock::start(|_| Reply::Usual);
    let with_password = format!("--server {}", mock.url.replace("//", "//ann:pw@"));
    let runs = [
        (json!({"token": "own"}), ""),
        (json!({"username": "ann", "password": "pw"}), ""),
        (json!({"exec": {"command": "absent"}}), ""),
        (json!({"auth-provider": {"name": "oidc"}}), ""),
        (json!({}), &with_password),
    ];
    for (user, flags) in runs {
        mock.scratch(user)
            .drift(&format!("audit --as bob {flags}"))
            .expect(1);
    }
    assert_eq!(mock.authorizations(), [""]);
    assert!(
        mock.seen()
            .iter()
            .all(|request| request.header("impersonate-user") == Some("bob"))
    );
}

#[test]
fn a_group_or_uid_needs_a_user_from_either_source() {
    let mock = Mock::secure(|_| Reply::Usual);
    let scratch = mock.scratch(json!({"as": "ann", "as-groups": ["own"]}));
    scratch.drift("audit --as-group ops --as-uid 7").expect(1);
    let request = &mock.seen()[0];
    let parts = ["user", "group", "uid"].map(|part| request.header(&format!("impersonate-{part}")));
    assert_eq!(parts, [Some("ann"), Some("ops"), Some("7")]);
    assert_refused(json!({}), "--as-group ops", "but not a user");
    assert_refused(json!({}), "--as-uid 7", "but not a user");
}

#[test]
fn requests_are_shown_on_demand_and_a_token_never() {
    let mock = Mock::secure(|request| {
        if !request.lists_pools() {
            return Reply::Usual;
        }
        let echo = format!("{:?} may not", request.header("authorization"));
        Reply::Json(403, json!({ "message": echo }))
    });
    let scratch = mock.scratch(json!({"token": CANARIES[0]}));
    let server = mock.url.replace("//", &format!("//ann:{}@", CANARIES[0]));
    for arguments in ["-v 6 audit", "audit --v=9", "fix --dry-run -v6"] {
        let done = scratch.drift(&format!("{arguments} --server {server}"));
        let done = done.expect(2).says("no rights").keeps_secrets();
        assert!(
            done.err
                .contains(&format!("GET {}/apis 200 OK in", mock.url)),
            "{}",
            done.err
        );
    }
    assert!(!scratch.drift("audit -v 0").err.contains("GET"));
}
