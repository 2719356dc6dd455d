//! Which servers are trusted, and which client certificates are sent.

use crate::support::mock::*;
use crate::support::pki::{Certificate, Profile};
use crate::support::*;
use base64::prelude::*;
use serde_json::{Value, json};

fn serving(certificate: &Certificate, authority: &Certificate) -> Mock {
    Mock::showing(certificate, authority, |_| Reply::Usual)
}

fn audit(mock: &Mock, flags: &str) -> Done {
    let scratch = mock.scratch(json!({"token": CANARIES[0]}));
    scratch.drift(&format!("audit {flags}")).keeps_secrets()
}

#[track_caller]
fn assert_refused(mock: &Mock, words: &str) {
    audit(mock, "").expect(2).says(words);
    assert!(mock.seen().is_empty());
}

fn holding(certificate: &Certificate) -> Value {
    json!({
        "client-certificate-data": certificate.data(),
        "client-key-data": certificate.key_data(),
    })
}

fn flawed(base: Profile) -> [(Profile, &'static str); 3] {
    [
        (
            Profile {
                host: "other.test",
                ..base
            },
            "is for another name",
        ),
        (
            Profile {
                years: (2000, 2001),
                ..base
            },
            "has expired",
        ),
        (
            Profile {
                years: (2999, 3000),
                ..base
            },
            "not valid yet",
        ),
    ]
}

#[test]
fn a_strangers_certificate_is_refused() {
    let ours = Certificate::authority();
    let strangers = [
        Certificate::authority(),
        Certificate::self_signed(Profile::default()),
        Certificate::authority().issue(Profile::default()),
    ];
    for stranger in &strangers {
        assert_refused(&serving(stranger, &ours), "is not trusted");
    }
}

#[test]
fn a_wrong_name_or_date_is_refused() {
    let authority = Certificate::authority();
    for (profile, words) in flawed(Profile::default()) {
        assert_refused(&serving(&authority.issue(profile), &authority), words);
    }
}

#[test]
fn a_certificate_in_the_bundle_is_trusted_if_its_name_and_dates_hold() {
    for base in [Profile::default(), Profile::authority()] {
        let pinned = Certificate::authority().issue(base);
        audit(&serving(&pinned, &pinned), "").expect(1);
        for (profile, words) in flawed(base) {
            let pinned = Certificate::self_signed(profile);
            assert_refused(&serving(&pinned, &pinned), words);
        }
    }
}

#[test]
fn a_copy_of_a_trusted_certificate_is_worth_nothing_without_its_key() {
    let mut copy = Certificate::authority();
    copy.key = Certificate::authority().key;
    assert_refused(&serving(&copy, &copy), "is not trusted");
}

#[test]
fn an_intermediate_may_be_the_authority() {
    let intermediate = Certificate::authority().issue(Profile::authority());
    audit(
        &serving(&intermediate.issue(Profile::default()), &intermediate),
        "",
    )
    .expect(1);
}

#[test]
fn bad_entries_of_a_bundle_and_line_breaks_in_its_data_are_passed_over() {
    let authority = Certificate::authority();
    let mut mock = serving(&authority.issue(Profile::default()), &authority);
    let entry = |body| format!("-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n");
    let bad = format!("text\n{}{}", entry("AAAA"), entry("?"));
    let mut data = BASE64_STANDARD.encode(format!("{bad}{}", authority.pem()));
    data.insert_str(64, "\r\n");
    mock.cluster["certificate-authority-data"] = data.into();
    audit(&mock, "").expect(1);
    mock.cluster["certificate-authority-data"] = BASE64_STANDARD.encode(bad).into();
    audit(&mock, "").expect(2).says("holds no certificate");
}

#[test]
fn the_name_to_check_can_be_given_and_another_server_drops_it() {
    let authority = Certificate::authority();
    let inner = authority.issue(Profile {
        host: "inner.test",
        ..Profile::default()
    });
    let mut mock = serving(&inner, &authority);
    audit(&mock, "--tls-server-name inner.test").expect(1);
    mock.cluster["tls-server-name"] = "inner.test".into();
    audit(&mock, "").expect(1);
    audit(&mock, &format!("--server {}", mock.url))
        .expect(2)
        .says("another name");
}

#[test]
fn only_the_flag_turns_the_check_off_beside_an_authority() {
    let mut mock = serving(&Certificate::authority(), &Certificate::authority());
    mock.cluster["insecure-skip-tls-verify"] = true.into();
    assert_refused(
        &mock,
        "both insecure-skip-tls-verify and a certificate-authority",
    );
    audit(&mock, "--insecure-skip-tls-verify").expect(1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_systems_authorities_count_only_where_the_cluster_names_none() {
    let system = Certificate::authority();
    let mut mock = serving(&system.issue(Profile::default()), &Certificate::authority());
    let audit = |mock: &Mock| {
        let scratch = mock.scratch(json!({}));
        scratch.write("roots", system.pem());
        scratch.command("audit").env("SSL_CERT_FILE", "roots").run()
    };
    audit(&mock).expect(2).says("is not trusted");
    mock.cluster["certificate-authority-data"] = Value::Null;
    audit(&mock).expect(1);
}

#[test]
fn p521_works_for_the_authority_the_server_and_the_client() {
    let algorithm = &rcgen::PKCS_ECDSA_P521_SHA512;
    let authority = Certificate::self_signed(Profile {
        algorithm,
        ..Profile::authority()
    });
    let leaf = || {
        authority.issue(Profile {
            algorithm,
            ..Profile::default()
        })
    };
    let mock = serving(&leaf(), &authority);
    mock.scratch(holding(&leaf())).drift("audit").expect(1);
    assert!(mock.seen().iter().all(|request| request.has_certificate));
}

#[test]
fn a_client_certificate_that_cannot_work_is_named() {
    let mock = Mock::secure(|_| Reply::Usual);
    let mut user = holding(&Certificate::authority().issue(Profile::default()));
    mock.scratch(user.clone())
        .drift("audit")
        .expect(2)
        .says("no login");
    user["client-key-data"] = Certificate::authority().key_data().into();
    mock.scratch(user.clone())
        .drift("audit")
        .expect(2)
        .says("does not belong");
    user["client-key-data"] = Value::Null;
    mock.scratch(user)
        .drift("audit")
        .expect(2)
        .says("but not a client-key");
    assert!(mock.seen().is_empty());
}
