//! Going through a proxy. Which proxy is chosen is tested beside the code.

use crate::support::mock::*;
use crate::support::pki::{Certificate, Profile};
use crate::support::*;
use serde_json::json;
use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};

/// `ann:p@ss`, as a URL and as a header hold it.
const LOGIN: &str = "ann:p%40ss";
const HEADER: &str = "proxy-authorization: basic yw5uonbac3m=";
/// It has no address, so only a proxy can lead to it.
const HOST: &str = "api.demo.test";

/// Whatever host was asked for, the port is one on loopback.
fn relay(mut client: TcpStream, port: u16, first: &str) -> io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port))?;
    server.write_all(first.as_bytes())?;
    let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
    std::thread::spawn(move || io::copy(&mut from, &mut to));
    io::copy(&mut server, &mut client)?;
    client.shutdown(Shutdown::Both)
}

/// It demands the login. It tunnels if `tunnels`, and else takes only whole http requests.
fn http_proxy(tunnels: bool) -> String {
    on_loopback(move |mut client| {
        let head = read_head(&mut BufReader::new(&client));
        let target: http::Uri = head[0].split(' ').nth(1).unwrap().parse().unwrap();
        if !head.iter().any(|line| line.to_lowercase() == HEADER) {
            return client.write_all(b"HTTP/1.1 407 X\r\nContent-Length: 0\r\n\r\n");
        }
        if head[0].starts_with("CONNECT") != tunnels {
            return client.write_all(b"HTTP/1.1 403 X\r\nContent-Length: 0\r\n\r\n");
        }
        let port = target.port_u16().unwrap();
        if let Some(path) = target.path_and_query() {
            return relay(client, port, &format!("GET {path} HTTP/1.1\r\n\r\n"));
        }
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        relay(client, port, "")
    })
}

/// It demands the login, and a host by name.
fn socks_proxy() -> String {
    on_loopback(|mut client| {
        let steps: [(&[u8], &[u8]); 3] = [
            (b"\x05\x01\x02", b"\x05\x02"),
            (b"\x01\x03ann\x04p@ss", b"\x01\x00"),
            (
                b"\x05\x01\x00\x03\x0dapi.demo.test",
                b"\x05\x00\x00\x01\0\0\0\0\0\0",
            ),
        ];
        for (expected, answer) in steps {
            let mut came = vec![0; expected.len()];
            client.read_exact(&mut came)?;
            assert_eq!(came, expected);
            client.write_all(answer)?;
        }
        let mut port = [0; 2];
        client.read_exact(&mut port)?;
        relay(client, u16::from_be_bytes(port), "")
    })
}

fn named(mut mock: Mock) -> Mock {
    mock.cluster["server"] = mock.url.replace("127.0.0.1", HOST).into();
    mock
}

fn secure() -> Mock {
    let authority = Certificate::authority();
    let certificate = authority.issue(Profile {
        host: HOST,
        ..Profile::default()
    });
    named(Mock::showing(&certificate, &authority, |_| Reply::Usual))
}

fn audit(mock: &Mock, variable: &str, proxy: &str) -> Done {
    let scratch = mock.scratch(json!({}));
    let mut command = scratch.command("audit -v 6");
    command
        .env(variable, proxy)
        .env("NO_PROXY", "<local>,10.*,mo.test,");
    command.run().keeps_secrets()
}

#[test]
fn each_kind_of_proxy_gets_its_password() {
    audit(
        &secure(),
        "HTTPS_PROXY",
        &format!("{LOGIN}@{}", http_proxy(true)),
    )
    .expect(1);
    for scheme in ["socks5", "socks5h"] {
        audit(
            &secure(),
            "https_proxy",
            &format!("{scheme}://{LOGIN}@{}", socks_proxy()),
        )
        .expect(1);
    }
}

#[test]
fn a_plain_server_is_asked_for_with_no_tunnel() {
    let mock = named(Mock::start(|_| Reply::Usual));
    audit(
        &mock,
        "HTTP_PROXY",
        &format!("http://{LOGIN}@{}", http_proxy(false)),
    )
    .expect(1);
}

#[test]
fn the_clusters_proxy_is_used_even_for_loopback_and_its_password_goes_no_further() {
    let mut mock = Mock::secure(|_| Reply::Usual);
    mock.cluster["proxy-url"] = format!("http://{}", http_proxy(true)).into();
    audit(&mock, "HTTPS_PROXY", "")
        .expect(2)
        .says("proxy authorization required");
    mock.cluster["proxy-url"] = format!("http://{LOGIN}@{}", http_proxy(true)).into();
    audit(&mock, "HTTPS_PROXY", "not a URL").expect(1);
    assert!(
        mock.seen()
            .iter()
            .all(|request| request.header("proxy-authorization").is_none())
    );
}

#[test]
fn a_failure_names_the_proxy_and_not_its_password() {
    let (rude, strict) = (on_loopback(|_| Ok(())), http_proxy(false));
    let url = |scheme, address| format!("{scheme}://ann:{}@{address}", CANARIES[0]);
    for scheme in ["http", "https", "socks5"] {
        let done = audit(&secure(), "HTTPS_PROXY", &url(scheme, &rude));
        done.expect(2)
            .says(&format!("the proxy {scheme}://{rude} failed"));
    }
    let plain = named(Mock::start(|_| Reply::Usual));
    audit(&plain, "HTTP_PROXY", &url("http", &strict))
        .expect(2)
        .says("failed: 407");
    audit(&secure(), "HTTPS_PROXY", &url("ftp", &rude))
        .expect(2)
        .says("the proxy in HTTPS_PROXY is not");
}
