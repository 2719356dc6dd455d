//! The `oidc` auth-provider, with an issuer whose refresh token works once.

use crate::support::mock::*;
use crate::support::*;
use base64::prelude::*;
use serde_json::{Value, json};
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

const PAST: u64 = 1_000_000_000;
const FUTURE: u64 = 4_102_444_800;

fn id_token(expiry: u64) -> String {
    let claims = BASE64_URL_SAFE_NO_PAD.encode(json!({ "exp": expiry }).to_string());
    format!("e30.{claims}.{}", CANARIES[0])
}

/// It is the issuer too.
fn server() -> Mock {
    Mock::secure(|request| match request.line.as_str() {
        "GET /.well-known/openid-configuration" => {
            let endpoint = format!("https://{}/token", request.header("host").unwrap());
            Reply::Json(200, json!({ "token_endpoint": endpoint }))
        }
        "POST /token" if request.earlier == 0 => {
            let tokens = json!({
                "access_token": "unused",
                "id_token": id_token(FUTURE),
                "refresh_token": "second",
            });
            Reply::Json(200, tokens)
        }
        "POST /token" => Reply::Json(400, json!({"error": "invalid_grant"})),
        _ => Reply::Usual,
    })
}

fn user(mock: &Mock, expiry: u64) -> Value {
    json!({"auth-provider": {"name": "oidc", "config": {
        "idp-issuer-url": mock.url,
        "idp-certificate-authority-data": mock.cluster["certificate-authority-data"],
        "client-id": "demo",
        "id-token": id_token(expiry),
        "refresh-token": "first",
    }}})
}

#[test]
fn a_valid_id_token_is_sent_as_it_is() {
    let mock = server();
    mock.scratch(user(&mock, FUTURE)).drift("audit").expect(1);
    assert_eq!(
        mock.authorizations(),
        [format!("Bearer {}", id_token(FUTURE))]
    );
}

#[test]
#[ignore = "needs kubectl"]
fn a_refresh_is_made_once_and_saved_with_the_files_mode() {
    let mock = server();
    let contexts = ["a", "b"].map(|name| (name, mock.cluster.clone(), user(&mock, PAST)));
    let scratch = Scratch::with("other", kubeconfig(&contexts));
    std::fs::set_permissions(scratch.path("other"), Permissions::from_mode(0o640)).unwrap();
    let audit = |flags| {
        scratch
            .drift(&format!("audit --kubeconfig other {flags}"))
            .keeps_secrets()
    };
    audit("--all-contexts --user a").expect(1);
    assert!(scratch.read("other").contains("refresh-token: second"));
    assert_eq!(
        scratch
            .path("other")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
    assert_eq!(
        mock.seen()
            .iter()
            .filter(|request| request.line == "POST /token")
            .count(),
        1
    );
    audit("--context b").expect(2).says("could not refresh it");
}

#[test]
fn nothing_is_refreshed_that_could_not_be_saved() {
    let mock = server();
    let scratch = mock.scratch(user(&mock, PAST));
    scratch.script("kubectl", "touch ran");

    let piped = scratch
        .command("audit --kubeconfig /dev/stdin")
        .feed(scratch.read("kubeconfig").as_bytes());
    piped.expect(2).says("is a pipe").keeps_secrets();
    scratch.write("kubeconfig.lock", "");
    scratch.drift("audit").expect(2).says("read-only or locked");
    std::fs::remove_file(scratch.path("kubeconfig.lock")).unwrap();
    std::fs::set_permissions(scratch.path("kubeconfig"), Permissions::from_mode(0o400)).unwrap();
    scratch.drift("audit").expect(2).says("read-only or locked");

    assert!(!scratch.path("ran").exists());
    assert!(mock.seen().is_empty());
}

#[test]
fn with_no_kubectl_oc_is_asked_and_with_neither_that_is_said() {
    let mock = server();
    let scratch = mock.scratch(user(&mock, PAST));
    let audit = || {
        scratch
            .command("audit")
            .env("PATH", scratch.path("bin"))
            .run()
    };
    audit().expect(2).says("neither kubectl nor oc");
    scratch.script("oc", "exit 1");
    audit().expect(2).says("oc could not refresh it");
}
