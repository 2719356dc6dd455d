//! Why a cluster, or a part of it, could not be read. Each message says which step failed, and none
//! holds a credential.

use super::kubeconfig::KubeconfigError;
use super::login::LoginError;
use crate::model::limits::Limit;
use http::StatusCode;
use std::time::Duration;

/// What came in place of a reply that can be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Kubeconfig(#[from] KubeconfigError),

    #[error("the proxy in {0} is not an http, https, socks5 or socks5h URL")]
    BadProxy(&'static str),
    #[error("the proxy {proxy} failed: {cause}")]
    Proxy { proxy: String, cause: String },

    #[error("no route to {route}: {cause}")]
    Route { route: String, cause: String },
    #[error("the route to {route} broke: the connection closed before the reply was complete")]
    Dropped { route: String },
    #[error(
        "the route to {route} timed out: no answer in {} s (raise --request-timeout)",
        limit.as_secs_f64()
    )]
    Silent { route: String, limit: Duration },

    #[error("the certificate of {server} is not trusted: {fault}")]
    Certificate { server: String, fault: Distrust },

    #[error("no login: {0}")]
    Login(#[from] LoginError),
    #[error("no login: the server demands a valid client certificate")]
    ClientCertificateRefused,
    #[error(
        "no login: the server refuses the credential, or got none (401 Unauthorized). \
         Log in again"
    )]
    Unauthorized,
    #[error(
        "no login: the server demands one (401 Unauthorized), and none is sent over \
         plain http. Use https"
    )]
    UnauthorizedInTheClear,

    #[error("no rights (403 Forbidden){}", after_colon(.0))]
    Forbidden(String),

    #[error("{code}{}", after_colon(message))]
    Status { code: StatusCode, message: String },
    #[error("it was not read within {} s (raise --cluster-timeout)", .0.as_secs_f64())]
    Late(Duration),
    #[error("the server's answer is {}", Limit::ReplySize)]
    TooLarge,
    #[error("the reply is not what a Kubernetes API server sends (is a proxy in the way?)")]
    NotAnApi,
    #[error("the server sends the same page again and again")]
    SamePage,
    #[error("an object in the reply is no JSON object, or is past the nesting limit")]
    BadObject,
    #[error("the API {group}/{version} is unavailable (its discovery is stale or fails)")]
    StaleApi {
        group: &'static str,
        version: String,
    },
    #[error("they are served only as {}, which this release does not know", .0.join(", "))]
    UnknownVersions(Vec<String>),
    #[error("{0}")]
    BadRequest(String),
}

/// What is wrong with a server's certificate.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Distrust {
    #[error(
        "it is not signed by the cluster's certificate-authority or, with none, \
         by one of the system's"
    )]
    UnknownAuthority,
    #[error("it has expired, or this machine's clock is wrong")]
    Expired,
    #[error("it is not valid yet, or this machine's clock is wrong")]
    NotYetValid,
    #[error("it is for another name. If that name is right, give it as --tls-server-name")]
    WrongName,
    #[error("the cluster has no certificate-authority, and the system has none either")]
    NoAuthorities,
    #[error("{0}")]
    Other(String),
}

impl Failure {
    /// The HTTP status, if the server answered.
    pub fn status(&self) -> Option<u16> {
        match self {
            Failure::Unauthorized | Failure::UnauthorizedInTheClear => Some(401),
            Failure::Forbidden(_) => Some(403),
            Failure::Status { code, .. } => Some(code.as_u16()),
            _ => None,
        }
    }
}

impl From<kube::core::request::Error> for Failure {
    fn from(error: kube::core::request::Error) -> Failure {
        Failure::BadRequest(error.to_string())
    }
}

fn after_colon(message: &str) -> String {
    if message.is_empty() {
        return String::new();
    }
    format!(": {message}")
}
