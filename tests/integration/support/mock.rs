//! An API server on loopback whose answers a test scripts. It serves one AzureMachinePool that rolls for ever.

use super::Scratch;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub const GROUP: &str = "infrastructure.cluster.x-k8s.io";

#[derive(Clone)]
pub struct Request {
    /// `GET /path?query`.
    pub line: String,
    pub headers: String,
    /// How many requests with this method and path came before.
    pub earlier: usize,
}

impl Request {
    pub fn lists_pools(&self) -> bool {
        self.line.contains("/azuremachinepools?")
    }
}

pub enum Reply {
    Json(u16, Value),
    Text(u16, &'static str),
    Never,
    Usual,
}

pub struct Mock {
    pub url: String,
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
        json!({"kind": "APIGroupDiscoveryList", "items": [{"metadata": {"name": GROUP}, "versions": [version]}]}),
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

impl Mock {
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Mock {
            url: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
        };
        let (seen, script) = (mock.seen.clone(), Arc::new(script));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (seen, script) = (seen.clone(), script.clone());
                std::thread::spawn(move || serve(stream, &seen, &*script));
            }
        });
        mock
    }

    pub fn seen(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }

    /// A folder whose kubeconfig leads here.
    pub fn scratch(&self, user: Value) -> Scratch {
        Scratch::with(
            "kubeconfig",
            kubeconfig(&[("mock", json!({"server": self.url}), user)]),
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
        "contexts": each(|(name, ..)| json!({"name": name, "context": {"cluster": name, "user": name}})),
    });
    config.to_string()
}

fn serve(
    mut stream: TcpStream,
    seen: &Mutex<Vec<Request>>,
    script: &dyn Fn(&Request) -> Reply,
) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<String> = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let Some(line) = head.first().and_then(|line| line.strip_suffix(" HTTP/1.1")) else {
        return Ok(());
    };
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())
        .unwrap_or(0);
    reader.read_exact(&mut vec![0; length])?;
    let request = {
        let mut seen = seen.lock().unwrap();
        let earlier = seen
            .iter()
            .filter(|other| other.line.split('?').next() == line.split('?').next())
            .count();
        seen.push(Request {
            line: line.to_owned(),
            headers: head[1..].join("\n"),
            earlier,
        });
        seen[seen.len() - 1].clone()
    };
    let (status, body) = match match script(&request) {
        Reply::Usual => usual(&request),
        reply => reply,
    } {
        Reply::Json(status, body) => (status, body.to_string()),
        Reply::Text(status, body) => (status, body.to_owned()),
        _ => return reader.read_to_end(&mut Vec::new()).map(drop),
    };
    write!(
        stream,
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}
