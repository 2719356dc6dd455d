//! What is ridden out, what has a deadline or a limit, and what does not queue.

use crate::support::mock::*;
use crate::support::*;
use serde_json::json;
use std::io::{self, Write};
use std::sync::Barrier;
use std::time::Duration;

const HEAD: &[u8] = b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";

type Writer = fn(&mut dyn Write) -> io::Result<()>;

fn audit_with_pools(reply: impl Script, flags: &str) -> Done {
    let mock = Mock::start(move |request| {
        if request.lists_pools() {
            reply(request)
        } else {
            Reply::Usual
        }
    });
    mock.scratch(json!({})).drift(&format!("audit {flags}"))
}

fn trickle(stream: &mut dyn Write) -> io::Result<()> {
    stream.write_all(HEAD)?;
    loop {
        stream.write_all(b" ")?;
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_dropped_connection_a_cut_page_and_a_retry_after_are_ridden_out() {
    let faults: [Writer; 3] = [
        |_| Ok(()),
        |stream| stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"),
        |stream| stream.write_all(b"HTTP/1.1 500 X\r\nRetry-After: 1\r\nContent-Length: 0\r\n\r\n"),
    ];
    for fault in faults {
        let once = move |request: &Request| {
            if request.earlier == 0 {
                Reply::Raw(fault)
            } else {
                Reply::Usual
            }
        };
        audit_with_pools(once, "").expect(1);
    }
}

#[test]
fn a_compressed_reply_is_read_unless_that_is_turned_off() {
    fn gzipped(stream: &mut dyn Write) -> io::Result<()> {
        stream
            .write_all(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nConnection: close\r\n\r\n")?;
        let mut body = flate2::write::GzEncoder::new(stream, flate2::Compression::fast());
        write!(body, "{}", json!({"items": [pool("packed")]}))?;
        body.try_finish()
    }
    let reply = |request: &Request| match request.header("accept-encoding") {
        Some("gzip") => Reply::Raw(gzipped),
        _ => Reply::Usual,
    };
    audit_with_pools(reply, "").expect(1).says("demo/packed");
    audit_with_pools(reply, "--disable-compression")
        .expect(1)
        .says("demo/workers");
}

#[test]
fn a_reply_that_keeps_coming_ends_at_the_deadline_that_was_given() {
    for flag in ["--cluster-timeout", "--request-timeout"] {
        let done = audit_with_pools(|_| Reply::Raw(trickle), &format!("{flag} 2s"));
        done.expect(2).says(&format!("2 s (raise {flag})"));
    }
}

#[test]
fn pages_without_end_stop_at_the_clusters_deadline() {
    let next = |request: &Request| page(&[], &request.earlier.to_string());
    audit_with_pools(next, "--cluster-timeout 1s")
        .expect(2)
        .says("not read within 1 s");
}

#[test]
fn a_reply_without_end_is_past_a_limit() {
    fn flood(stream: &mut dyn Write) -> io::Result<()> {
        stream.write_all(HEAD)?;
        io::copy(
            &mut io::repeat(b' '),
            &mut io::BufWriter::with_capacity(1 << 20, stream),
        )
        .map(drop)
    }
    audit_with_pools(|_| Reply::Raw(flood), "")
        .expect(2)
        .says("limit of 256 MiB for one reply");
}

#[test]
fn the_second_reading_of_a_fix_has_the_deadline_too() {
    let mock = Mock::start(|request| {
        if request.line.starts_with("PATCH") {
            Reply::Text(409, "")
        } else if request.line.ends_with("/workers") {
            Reply::Raw(trickle)
        } else {
            Reply::Usual
        }
    });
    let done = mock
        .scratch(json!({}))
        .drift("fix --yes --cluster-timeout 3s");
    done.expect(2)
        .says("could not be read again")
        .says("not read within 3 s");
}

#[test]
fn the_round_for_secrets_has_the_deadline_too() {
    let garden = case("gardener/shootstate-lacks-zone-before-restore/input");
    let objects = objects_under(&garden);
    let shoot = objects
        .iter()
        .find(|object| object["kind"] == "Shoot")
        .unwrap();
    let cluster =
        json!({"metadata": {"name": shoot["status"]["technicalID"]}, "spec": {"shoot": shoot}});
    let version = json!({"version": "v1alpha1", "resources": [{"resource": "clusters"}]});
    let group = json!({"metadata": {"name": "extensions.gardener.cloud"}, "versions": [version]});
    let mock = Mock::start(move |request| match request.line.as_str() {
        "GET /apis" => Reply::Json(
            200,
            json!({"kind": "APIGroupDiscoveryList", "items": [group]}),
        ),
        line if line.contains("/clusters?") => page(std::slice::from_ref(&cluster), ""),
        line if line.contains("/secrets?") => page(&[], &request.earlier.to_string()),
        _ => page(&[], ""),
    });
    let scratch = mock.scratch(json!({}));
    let mut audit = scratch.command("audit --context mock --cluster-timeout 3s -f");
    let done = audit.arg(garden).run();
    done.says("Secrets could not be listed")
        .says("not read within 3 s");
}

#[test]
fn a_server_that_has_not_answered_holds_no_slot() {
    const CLUSTERS: usize = 24;
    let all_have_asked = Barrier::new(CLUSTERS);
    let mock = Mock::start(move |request| {
        if request.line == "GET /apis" {
            all_have_asked.wait();
        }
        Reply::Usual
    });
    let names: Vec<String> = (0..CLUSTERS).map(|number| format!("c{number}")).collect();
    let context = |name| (name, mock.cluster.clone(), json!({}));
    let contexts: Vec<_> = names.iter().map(String::as_str).map(context).collect();
    let scratch = Scratch::with("kubeconfig", kubeconfig(&contexts));
    scratch.drift("audit --all-contexts").expect(1);
    let done =
        scratch.drift("audit --context c1 --context c2 --parallel 1 --request-timeout 200ms");
    done.expect(2).says("no answer in 0.2 s");
}

#[test]
fn a_cluster_that_cannot_be_read_is_one_problem_that_says_why() {
    let refusing = |status| {
        Mock::secure(move |request| match request.line.as_str() {
            "GET /apis" => discovery(
                "Current",
                &["azuremachinepools", "azuremachinepoolmachines"],
            ),
            line => Reply::Json(status, json!({ "message": line })),
        })
    };
    let mut not_tls = Mock::secure(|_| Reply::Usual);
    let address = on_loopback(|mut stream| {
        stream.write_all(HEAD)?;
        io::copy(&mut stream, &mut io::sink()).map(drop)
    });
    not_tls.cluster["server"] = format!("https://{address}").into();
    for (mock, words) in [
        (refusing(401), "no login"),
        (refusing(403), "no rights"),
        (not_tls, "no route"),
    ] {
        let report = mock.scratch(json!({})).report("audit");
        let [problem] = list(&report["problems"]) else {
            panic!("{}", report["problems"]);
        };
        assert!(text(&problem["message"]).contains(words), "{problem}");
    }
}
