//! One request and its reply, within a time and a size.

use super::diagnose::Route;
use super::dial::{self, Dialer};
use super::proxy;
use super::tls::Tls;
use crate::model::limits;
use crate::source::live::address::Address;
use crate::source::live::failure::Failure;
use crate::source::live::kubeconfig::{KubeconfigError, Profile};
use crate::source::live::login::Credential;
use crate::source::live::trace;
use http::header::{AUTHORIZATION, PROXY_AUTHORIZATION, USER_AGENT};
use http::{HeaderValue, Request, Response, StatusCode};
use http_body_util::BodyExt;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::{Body, ConfigExt};
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};
use tower::ServiceBuilder;
use tower_http::decompression::DecompressionLayer;

/// How long a server may say nothing, unless `--request-timeout` is given.
const SILENCE: Duration = Duration::from_secs(18);
const LARGE_REPLY: usize = 32 << 20;
const AGENT: &str = concat!("kubectl-drift/", env!("CARGO_PKG_VERSION"));

/// A reply of any status, read to its end.
pub type Reply = Response<Vec<u8>>;

/// A client for one server and one credential.
pub struct Transport {
    client: kube::Client,
    route: Route,
    request_timeout: Option<Duration>,
    /// Large replies take turns, so that many without end cost the memory of one.
    large: Mutex<()>,
}

impl Transport {
    pub fn new(
        profile: &Profile,
        credential: &Credential,
        request_timeout: Option<Duration>,
    ) -> Result<Transport, Failure> {
        let server = &profile.server;
        let variable = |name: &str| std::env::var(name).ok();
        let proxy = proxy::choose(server, profile.cluster.proxy_url.as_deref(), variable)?;
        let route = Route {
            server: server.to_string(),
            proxy: proxy.as_ref().map(Address::to_string),
        };
        let uses_tls = server.is_tls() || proxy.as_ref().is_some_and(Address::is_tls);
        let tls = Tls::new(profile, credential.key_pair.as_ref(), uses_tls)?;
        let dialer = match proxy {
            None => Dialer::Direct,
            Some(proxy) if proxy.scheme().starts_with("socks") => Dialer::Socks(proxy),
            Some(proxy) if server.is_tls() => Dialer::Tunnel(proxy, tls.over(dial::tcp())),
            Some(proxy) => Dialer::Forward(proxy, tls.over(dial::tcp())),
        };
        Ok(Transport {
            client: client(profile, credential, &tls, dialer)?,
            route,
            request_timeout,
            large: Mutex::new(()),
        })
    }

    pub async fn exchange(&self, request: Request<Vec<u8>>) -> Result<Reply, Failure> {
        let asked = format!(
            "{} {}{}",
            request.method(),
            self.route.server,
            request.uri()
        );
        let started = Instant::now();
        let reply = match self.request_timeout {
            Some(limit) => self
                .within(limit, self.fetch(request, limit))
                .await
                .flatten(),
            None => self.fetch(request, SILENCE).await,
        };
        let took = started.elapsed().as_millis();
        match &reply {
            Ok(reply) => trace::line(format_args!("{asked} {} in {took} ms", reply.status())),
            Err(failure) => trace::line(format_args!("{asked} failed in {took} ms: {failure}")),
        }
        reply
    }

    async fn fetch(&self, request: Request<Vec<u8>>, silence: Duration) -> Result<Reply, Failure> {
        let response = self
            .within(silence, self.client.send(request.map(Body::from)))
            .await?;
        let (head, mut body) = response
            .map_err(|error| self.route.diagnose(&error))?
            .into_parts();
        if let Some(proxy) = self.route.proxy.clone()
            && head.status == StatusCode::PROXY_AUTHENTICATION_REQUIRED
        {
            return Err(Failure::Proxy {
                proxy,
                cause: head.status.to_string(),
            });
        }
        let mut bytes = Vec::new();
        let mut turn = None;
        while let Some(frame) = self.within(silence, body.frame()).await? {
            let data = frame
                .map_err(|_| self.route.dropped())?
                .into_data()
                .unwrap_or_default();
            if bytes.len() + data.len() > limits::REPLY_BYTES {
                return Err(Failure::TooLarge);
            }
            bytes.extend_from_slice(&data);
            if bytes.len() > LARGE_REPLY && turn.is_none() {
                turn = Some(self.large.lock().await);
            }
        }
        Ok(Response::from_parts(head, bytes))
    }

    async fn within<T>(
        &self,
        limit: Duration,
        step: impl Future<Output = T>,
    ) -> Result<T, Failure> {
        timeout(limit, step)
            .await
            .map_err(|_| self.route.silent(limit))
    }
}

fn client(
    profile: &Profile,
    credential: &Credential,
    tls: &Tls,
    dialer: Dialer,
) -> Result<kube::Client, KubeconfigError> {
    let mut config = kube::Config::new(profile.server.uri.clone());
    // Only the impersonation is taken from this. kube is never asked to log in.
    config.auth_info = profile.user.clone();
    let headers = [
        (USER_AGENT, Some(HeaderValue::from_static(AGENT))),
        (AUTHORIZATION, credential.authorization.clone()),
        (PROXY_AUTHORIZATION, dialer.header()),
    ];
    config.headers = headers
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect();
    let headers = config
        .extra_headers_layer()
        .map_err(|_| KubeconfigError::BadImpersonation)?;

    let connector = tls.over(tower::service_fn(move |server| dialer.dial(server)));
    // A session lasts the whole run, and a fleet's idle connections would use up the open files.
    let pool = hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(Duration::from_secs(5))
        .pool_max_idle_per_host(2)
        .build::<_, Body>(connector);
    let is_compressed = profile.cluster.disable_compression != Some(true);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .layer(DecompressionLayer::new().gzip(is_compressed))
        .layer(headers)
        .service(pool);
    Ok(kube::Client::new(service, &profile.namespace))
}
