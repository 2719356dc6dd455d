//! Requests to one API server. Each ends within a deadline, in a reply or in a failure that can be shown.

use super::access::Access;
use super::credentials;
use super::kubeconfig::Target;
use crate::model::printable::url_word;
use crate::model::{Json, Kind, Object};
use http::header::{ACCEPT, CONTENT_TYPE, HeaderValue, RETRY_AFTER, USER_AGENT};
use http::{Method, Request};
use http_body_util::BodyExt;
use serde_json::Value;
use std::cell::RefCell;
use std::fmt;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(18);
/// How long a busy server is retried. With one last request, a failure is named within 30 s.
const RETRY_WINDOW: Duration = Duration::from_secs(8);
/// A credential older than this may have expired while a prompt was open.
const FRESH: Duration = Duration::from_secs(30);
pub const JSON: &str = "application/json";

pub enum Failure {
    Status(u16, String),
    Transport(String),
}

impl Failure {
    pub fn status(&self) -> Option<u16> {
        if let Failure::Status(code, _) = self {
            Some(*code)
        } else {
            None
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Status(code, message) => {
                let reason = http::StatusCode::from_u16(*code)
                    .ok()
                    .and_then(|code| code.canonical_reason())
                    .unwrap_or_default();
                write!(
                    f,
                    "{code} {reason}{}{message}",
                    if message.is_empty() { "" } else { ": " }
                )
            }
            Failure::Transport(why) => f.write_str(why),
        }
    }
}

pub struct Session {
    pub server: String,
    /// The context's own namespace.
    pub namespace: String,
    target: Target,
    client: RefCell<(kube::Client, Instant)>,
}

impl Session {
    pub async fn open(target: &Target) -> Result<Session, String> {
        let mut config = target.config().await?;
        credentials::resolve(
            &mut config.auth_info,
            target.connection.request_timeout.unwrap_or(REQUEST_TIMEOUT),
        )
        .await?;
        // Its own retries can last minutes.
        config.default_retry = false;
        config.headers.push((
            USER_AGENT,
            HeaderValue::from_static(concat!("kubectl-drift/", env!("CARGO_PKG_VERSION"))),
        ));
        let url = &config.cluster_url;
        // A URL may hold a password.
        let host = url
            .authority()
            .and_then(|authority| authority.as_str().rsplit('@').next())
            .unwrap_or_default();
        let server = format!(
            "{}://{host}{}",
            url.scheme_str().unwrap_or("https"),
            url.path().trim_end_matches('/')
        );
        let namespace = config.default_namespace.clone();
        let client = kube::Client::try_from(config).map_err(|error| explain(&error))?;
        Ok(Session {
            server,
            namespace,
            target: target.clone(),
            client: RefCell::new((client, Instant::now())),
        })
    }

    pub async fn get_json(&self, url: &str) -> Result<Value, Failure> {
        parse(&self.send(Method::GET, url, JSON, Vec::new()).await?)
    }

    pub async fn get(&self, url: &str, accept: &str) -> Result<Vec<u8>, Failure> {
        self.send(Method::GET, url, accept, Vec::new()).await
    }

    /// Whether the object has been written or deleted since it was read.
    pub async fn has_changed(&self, object: &Object) -> bool {
        match self.get_json(&object_url(object)).await {
            Ok(now) => now.word("metadata.resourceVersion") != object.resource_version.as_deref(),
            Err(failure) => failure.status() == Some(404),
        }
    }

    /// How kubectl reaches the same cluster as the same user.
    pub fn access(&self) -> Access {
        Access::of(&self.target)
    }

    pub fn kubectl_flags(&self) -> Vec<String> {
        self.access().flags
    }

    pub(super) async fn json(
        &self,
        request: Result<Request<Vec<u8>>, kube::core::request::Error>,
    ) -> Result<Value, Failure> {
        let (head, body) = request
            .map_err(|error| Failure::Transport(error.to_string()))?
            .into_parts();
        let content_type = head
            .headers
            .get(CONTENT_TYPE)
            .and_then(|value| value.to_str().ok());
        parse(
            &self
                .send_as(
                    head.method.clone(),
                    &head.uri.to_string(),
                    JSON,
                    content_type.unwrap_or(JSON),
                    body,
                )
                .await?,
        )
    }

    pub async fn patch(
        &self,
        object: &Object,
        subresource: Option<&str>,
        operations: &[Value],
        dry_run: bool,
    ) -> Result<Value, Failure> {
        let subresource = subresource
            .map(|name| format!("/{name}"))
            .unwrap_or_default();
        let url = format!(
            "{}{subresource}?fieldManager=kubectl-drift{}",
            object_url(object),
            if dry_run { "&dryRun=All" } else { "" }
        );
        parse(
            &self
                .send(
                    Method::PATCH,
                    &url,
                    JSON,
                    Value::from(operations).to_string().into_bytes(),
                )
                .await?,
        )
    }

    async fn send(
        &self,
        method: Method,
        url: &str,
        accept: &str,
        body: Vec<u8>,
    ) -> Result<Vec<u8>, Failure> {
        self.send_as(method, url, accept, "application/json-patch+json", body)
            .await
    }

    async fn send_as(
        &self,
        method: Method,
        url: &str,
        accept: &str,
        content_type: &str,
        body: Vec<u8>,
    ) -> Result<Vec<u8>, Failure> {
        let limit = self
            .target
            .connection
            .request_timeout
            .unwrap_or(REQUEST_TIMEOUT);
        let (started, mut pause) = (Instant::now(), Duration::from_millis(200));
        loop {
            let request = Request::builder()
                .method(&method)
                .uri(url)
                .header(ACCEPT, accept)
                .header(CONTENT_TYPE, content_type);
            let request = request
                .body(body.clone().into())
                .map_err(|error| Failure::Transport(error.to_string()))?;
            let (client, issued) = self.client.borrow().clone();
            let exchange = async {
                let (head, body) = client.send(request).await?.into_parts();
                Ok::<_, kube::Error>((head, body.collect().await?.to_bytes()))
            };
            let late = |_| {
                Failure::Transport(format!(
                    "{} timed out: no answer in {} s (raise --request-timeout)",
                    self.server,
                    limit.as_secs()
                ))
            };
            let (head, reply) = timeout(limit, exchange)
                .await
                .map_err(late)?
                .map_err(|error| {
                    Failure::Transport(format!("{}: {}", self.server, explain(&error)))
                })?;
            let asked = head
                .headers
                .get(RETRY_AFTER)
                .and_then(|value| value.to_str().ok()?.parse().ok())
                .map(|seconds: u64| Duration::from_secs(seconds.min(3600)));
            let wait = asked.unwrap_or(pause).max(pause);
            match head.status.as_u16() {
                200..300 => return Ok(reply.into()),
                401 if issued.elapsed() > FRESH => {
                    *self.client.borrow_mut() = Session::open(&self.target)
                        .await
                        .map_err(Failure::Transport)?
                        .client
                        .into_inner();
                }
                // Only a 429 is sure to have changed nothing.
                code @ (429 | 502..=504)
                    if (code == 429 || method == Method::GET)
                        && started.elapsed() + wait < RETRY_WINDOW =>
                {
                    sleep(wait).await
                }
                code => return Err(Failure::Status(code, message_of(&reply))),
            }
            pause *= 2;
        }
    }
}

fn parse(reply: &[u8]) -> Result<Value, Failure> {
    serde_json::from_slice(reply).map_err(|_| not_an_api())
}

pub fn not_an_api() -> Failure {
    Failure::Transport(
        "the reply is not what a Kubernetes API server sends (is a proxy in the way?)".into(),
    )
}

/// The server's own words, up to where they start to quote an object.
fn message_of(reply: &[u8]) -> String {
    let status: Value = serde_json::from_slice(reply).unwrap_or_default();
    let message = status.text("message");
    let end = ["{", "map["]
        .iter()
        .filter_map(|opening| message.find(opening))
        .min()
        .unwrap_or(message.len());
    message[..end].chars().take(500).collect()
}

fn explain(error: &kube::Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| {
        error.source()
    });
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    let advice = match format!("{error:?}") {
        detail if detail.contains("UnsupportedCertVersion") => {
            " An X.509 v1 certificate cannot be used here, though kubectl takes it: go through `kubectl proxy`, or audit a dump"
        }
        detail if detail.contains("UnknownIssuer") => {
            " The kubeconfig's authority did not sign the server's certificate. If it is that certificate itself, which kubectl takes, go through `kubectl proxy`, or audit a dump"
        }
        _ => return format!("cannot connect: {cause}"),
    };
    format!("cannot connect: {cause}.{advice}")
}

pub fn collection_url(kind: Kind, version: &str, namespace: Option<&str>) -> String {
    let api = if kind.info().group.is_empty() {
        "/api".to_owned()
    } else {
        format!("/apis/{}", kind.info().group)
    };
    let namespace = namespace
        .filter(|name| !name.is_empty())
        .map(|name| format!("/namespaces/{}", url_word(name)))
        .unwrap_or_default();
    format!(
        "{api}/{}{namespace}/{}",
        url_word(version),
        kind.info().plural
    )
}

pub fn object_url(object: &Object) -> String {
    format!(
        "{}/{}",
        collection_url(object.kind, object.version(), Some(&object.namespace)),
        url_word(&object.name)
    )
}
