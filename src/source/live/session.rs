//! Requests to one API server, with the logins and retries that they need.

use super::failure::Failure;
use super::kubeconfig::{Access, Profile, Target};
use super::login::{self, Credential};
use super::retry::Retries;
use super::transport::{Reply, Transport};
use crate::model::Json;
use http::header::ACCEPT;
use http::{HeaderValue, Method, Request, StatusCode};
use kube::core::request;
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

const JSON: &str = "application/json";

/// An open connection to one cluster.
pub struct Session {
    /// Its URL, with no password.
    pub server: String,
    /// The context's own namespace.
    pub namespace: String,
    target: Target,
    profile: Profile,
    /// A login that has failed stays failed, or each waiting request would run the plugin again.
    link: Mutex<Result<Arc<Link>, Failure>>,
}

/// One credential, and the client that sends it.
struct Link {
    credential: Credential,
    transport: Transport,
}

impl Link {
    async fn open(target: &Target, profile: &Profile) -> Result<Arc<Link>, Failure> {
        let request_timeout = target.connection.request_timeout;
        let credential = login::log_in(target, profile).await?;
        let transport = Transport::new(profile, &credential, request_timeout)?;
        Ok(Arc::new(Link {
            credential,
            transport,
        }))
    }
}

impl Session {
    /// Logs in. Nothing is sent yet.
    pub async fn open(target: &Target) -> Result<Session, Failure> {
        let profile = Profile::of(target)?;
        // No plugin is run for a cluster whose proxy or authority makes no sense.
        Transport::new(&profile, &Credential::default(), None)?;
        let link = Link::open(target, &profile).await?;
        Ok(Session {
            server: profile.server.to_string(),
            namespace: profile.namespace.clone(),
            target: target.clone(),
            profile,
            link: Mutex::new(Ok(link)),
        })
    }

    /// How kubectl reaches the same cluster as the same user.
    pub fn access(&self) -> Access {
        Access::of(&self.target)
    }

    /// Runs one phase of the work on this cluster within `--cluster-timeout`, less what is `spent`.
    pub(super) async fn in_time<T>(
        &self,
        spent: Duration,
        phase: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let limit = self.target.connection.cluster_timeout;
        let outcome = timeout(limit.saturating_sub(spent), phase).await;
        outcome.map_err(|_| Failure::Late(limit))?
    }

    /// For a path that is no resource's, such as those of discovery.
    pub(super) async fn get(&self, path: &str, accept: &'static str) -> Result<Value, Failure> {
        let request = Request::get(path).header(ACCEPT, accept).body(Vec::new());
        self.json(request.map_err(request::Error::BuildRequest))
            .await
    }

    pub(super) async fn get_json(&self, path: &str) -> Result<Value, Failure> {
        self.get(path, JSON).await
    }

    /// A request that may be a phase by itself, and so has that deadline.
    pub(super) async fn json(
        &self,
        request: Result<Request<Vec<u8>>, request::Error>,
    ) -> Result<Value, Failure> {
        let reply = self.in_time(Duration::ZERO, self.send(request?)).await?;
        serde_json::from_slice(&reply).map_err(|_| Failure::NotAnApi)
    }

    /// The body of a successful reply. The caller sets the deadline.
    pub(super) async fn send(&self, mut request: Request<Vec<u8>>) -> Result<Vec<u8>, Failure> {
        request
            .headers_mut()
            .entry(ACCEPT)
            .or_insert(HeaderValue::from_static(JSON));
        let mut link = self.link.lock().await.clone()?;
        if link.credential.has_expired() {
            link = self.renew(&link).await?;
        }
        let mut reply = persist(&link, &request).await?;
        if reply.status() == StatusCode::UNAUTHORIZED {
            let renewed = self.renew(&link).await?;
            if !renewed.credential.is_same_as(&link.credential) {
                link = renewed;
                reply = persist(&link, &request).await?;
            }
        }
        if reply.status().is_success() {
            return Ok(reply.into_body());
        }
        Err(self.refusal(&reply, &link.credential))
    }

    /// Logs in again, unless another request has done so since it took `stale`.
    async fn renew(&self, stale: &Arc<Link>) -> Result<Arc<Link>, Failure> {
        let mut link = self.link.lock().await;
        if link.as_ref().is_ok_and(|link| Arc::ptr_eq(link, stale)) {
            *link = Link::open(&self.target, &self.profile).await;
        }
        link.clone()
    }

    fn refusal(&self, reply: &Reply, credential: &Credential) -> Failure {
        let status: Value = serde_json::from_slice(reply.body()).unwrap_or_default();
        let message = before_any_object(&credential.hide_in(status.text("message")));
        match reply.status() {
            StatusCode::UNAUTHORIZED if self.profile.server.is_tls() => Failure::Unauthorized,
            StatusCode::UNAUTHORIZED => Failure::UnauthorizedInTheClear,
            StatusCode::FORBIDDEN => Failure::Forbidden(message),
            code => Failure::Status { code, message },
        }
    }
}

/// Sends a request until its outcome is final.
async fn persist(link: &Link, request: &Request<Vec<u8>>) -> Result<Reply, Failure> {
    let mut retries = Retries::new(request.method() == Method::GET);
    loop {
        let outcome = link.transport.exchange(request.clone()).await;
        match retries.after(&outcome) {
            Some(wait) => sleep(wait).await,
            None => return outcome,
        }
    }
}

/// The server's own words, up to where they start to quote an object, which may hold secrets.
fn before_any_object(message: &str) -> String {
    let starts = ["{", "map["]
        .into_iter()
        .filter_map(|opening| message.find(opening));
    let end = starts.min().unwrap_or(message.len());
    message[..end].chars().take(500).collect()
}
