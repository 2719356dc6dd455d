//! An API server on loopback whose answers a test scripts. It serves one AzureMachinePool that
//! rolls for ever.

use super::Scratch;
use super::pki::{Certificate, Profile};
use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub const GROUP: &str = "infrastructure.cluster.x-k8s.io";

/// What the server was asked.
#[derive(Clone)]
pub struct Request {
    /// `GET /path?query`.
    pub line: String,
    pub headers: String,
    /// How many requests with this method and path came before.
    pub earlier: usize,
    /// Whether the client showed a certificate, which the mock has checked.
    pub has_certificate: bool,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self
            .headers
            .lines()
            .filter_map(|line| line.split_once(": "));
        headers.find_map(|(key, value)| key.eq_ignore_ascii_case(name).then_some(value))
    }

    pub fn lists_pools(&self) -> bool {
        self.line.contains("/azuremachinepools?")
    }
}

/// What a script has the server do.
pub enum Reply {
    Json(u16, Value),
    Text(u16, &'static str),
    /// Writes the head and the body itself.
    Raw(fn(&mut dyn Write) -> io::Result<()>),
    Never,
    Usual,
}

/// A running server.
pub struct Mock {
    pub url: String,
    /// A kubeconfig's entry for it.
    pub cluster: Value,
    seen: Arc<Mutex<Vec<Request>>>,
}

pub fn pool(name: &str) -> Value {
    let mut pool: Value = serde_saphyr::from_str(&super::example("azure.yaml")).unwrap();
    pool["metadata"] =
        json!({"name": name, "namespace": "demo", "uid": name, "resourceVersion": "7"});
    pool
}

pub fn page(items: &[Value], token: &str) -> Reply {
    Reply::Json(
        200,
        json!({"metadata": {"continue": token}, "items": items}),
    )
}

pub fn discovery(freshness: &str, resources: &[&str]) -> Reply {
    let resources: Vec<Value> = resources
        .iter()
        .map(|name| json!({ "resource": name }))
        .collect();
    let version = json!({"version": "v1beta1", "freshness": freshness, "resources": resources});
    Reply::Json(
        200,
        json!({
            "kind": "APIGroupDiscoveryList",
            "items": [{"metadata": {"name": GROUP}, "versions": [version]}],
        }),
    )
}

fn usual(request: &Request) -> Reply {
    match request.line.as_str() {
        "GET /apis" => discovery("Current", &["azuremachinepools"]),
        _ if request.lists_pools() => page(&[pool("workers")], ""),
        line if line.ends_with("/azuremachinepools/workers") => Reply::Json(200, pool("workers")),
        line if line.contains("/deployments?") => page(&[], ""),
        _ => Reply::Text(404, "404 page not found"),
    }
}

/// Decides the reply to each request.
pub trait Script: Fn(&Request) -> Reply + Send + Sync + 'static {}

impl<F: Fn(&Request) -> Reply + Send + Sync + 'static> Script for F {}

trait Stream: Read + Write {}

impl<S: Read + Write> Stream for S {}

type Serve<'s> = dyn Fn(&mut dyn Stream, bool) -> io::Result<()> + 's;

/// Handles each connection on a thread of its own, and returns `127.0.0.1:PORT`.
pub fn on_loopback(handle: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let handle = Arc::new(handle);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let handle = handle.clone();
            std::thread::spawn(move || handle(stream));
        }
    });
    address
}

/// The lines of an HTTP request, up to its body.
pub fn read_head(reader: &mut impl BufRead) -> Vec<String> {
    let lines = reader.lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).collect()
}

impl Mock {
    /// Over plain http, to which no credential is sent.
    pub fn start(script: impl Script) -> Mock {
        Mock::listen("http", script, |stream, serve| serve(&mut &stream, false))
    }

    /// Over TLS, with an authority of its own.
    pub fn secure(script: impl Script) -> Mock {
        let authority = Certificate::authority();
        Mock::showing(&authority.issue(Profile::default()), &authority, script)
    }

    /// Over TLS with this certificate. The authority is the kubeconfig's, and that of any client.
    pub fn showing(
        certificate: &Certificate,
        authority: &Certificate,
        script: impl Script,
    ) -> Mock {
        let config = Arc::new(certificate.server_config(authority));
        let mut mock = Mock::listen("https", script, move |mut stream, serve| {
            let mut tls = rustls::ServerConnection::new(config.clone()).unwrap();
            tls.complete_io(&mut stream)?;
            let has_certificate = tls.peer_certificates().is_some();
            serve(
                &mut rustls::Stream::new(&mut tls, &mut stream),
                has_certificate,
            )
        });
        mock.cluster["certificate-authority-data"] = authority.data().into();
        mock
    }

    fn listen(
        scheme: &str,
        script: impl Script,
        accept: impl Fn(TcpStream, &Serve) -> io::Result<()> + Send + Sync + 'static,
    ) -> Mock {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = seen.clone();
        let address = on_loopback(move |stream| {
            accept(stream, &|stream, has_certificate| {
                serve(stream, has_certificate, &log, &script)
            })
        });
        let url = format!("{scheme}://{address}");
        Mock {
            cluster: json!({ "server": url }),
            url,
            seen,
        }
    }

    /// Each distinct `Authorization` that came, in order. An empty one stands for none.
    pub fn authorizations(&self) -> Vec<String> {
        let header = |request: &Request| request.header("authorization").unwrap_or("").to_owned();
        let mut all: Vec<String> = self.seen().iter().map(header).collect();
        all.dedup();
        all
    }

    pub fn seen(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }

    /// A folder whose kubeconfig leads here.
    pub fn scratch(&self, user: Value) -> Scratch {
        Scratch::with(
            "kubeconfig",
            kubeconfig(&[("mock", self.cluster.clone(), user)]),
        )
    }
}

/// A context for each name, cluster and user. The first is the current one.
pub fn kubeconfig(contexts: &[(&str, Value, Value)]) -> String {
    let each =
        |entry: fn(&(&str, Value, Value)) -> Value| contexts.iter().map(entry).collect::<Value>();
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": contexts[0].0,
        "clusters": each(|(name, cluster, _)| json!({"name": name, "cluster": cluster})),
        "users": each(|(name, _, user)| json!({"name": name, "user": user})),
        "contexts": each(|(name, ..)| {
            json!({"name": name, "context": {"cluster": name, "user": name}})
        }),
    });
    config.to_string()
}

fn serve(
    stream: &mut dyn Stream,
    has_certificate: bool,
    seen: &Mutex<Vec<Request>>,
    script: &impl Script,
) -> io::Result<()> {
    let mut reader = BufReader::new(&mut *stream);
    let head = read_head(&mut reader);
    let Some(line) = head.first().and_then(|line| line.strip_suffix(" HTTP/1.1")) else {
        return Ok(());
    };
    let mut request = Request {
        line: line.to_owned(),
        headers: head[1..].join("\n"),
        earlier: 0,
        has_certificate,
    };
    let length = request
        .header("content-length")
        .map_or(0, |text| text.parse().unwrap());
    reader.read_exact(&mut vec![0; length])?;
    {
        let mut seen = seen.lock().unwrap();
        let is_alike = |other: &&Request| other.line.split('?').next() == line.split('?').next();
        request.earlier = seen.iter().filter(is_alike).count();
        seen.push(request.clone());
    }
    let reply = match script(&request) {
        Reply::Usual => usual(&request),
        reply => reply,
    };
    let (status, form, body) = match reply {
        Reply::Json(status, body) => (status, "application/json", body.to_string()),
        Reply::Text(status, body) => (status, "text/plain", body.to_owned()),
        Reply::Raw(write) => return write(stream),
        Reply::Never | Reply::Usual => return reader.read_to_end(&mut Vec::new()).map(drop),
    };
    let reply = format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Type: {form}\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(reply.as_bytes())
}
