//! Tells from the types in an error's chain whether the proxy, the route, the certificate or the
//! login failed.

use super::dial::ProxyError;
use crate::source::live::failure::{Distrust, Failure};
use rustls::{AlertDescription, CertificateError};
use std::error::Error;
use std::io::{self, ErrorKind};
use std::time::Duration;

/// The two ends that a failure can name.
pub struct Route {
    pub server: String,
    pub proxy: Option<String>,
}

impl Route {
    pub fn diagnose(&self, error: &(dyn Error + 'static)) -> Failure {
        let cause = causes(error)
            .last()
            .map(ToString::to_string)
            .unwrap_or_default();
        if let Some(proxy) = self.proxy.clone()
            && find::<ProxyError>(error).is_some()
        {
            return Failure::Proxy { proxy, cause };
        }
        match find::<rustls::Error>(error) {
            Some(rustls::Error::InvalidCertificate(fault)) => {
                return Failure::Certificate {
                    server: self.server.clone(),
                    fault: distrust(fault),
                };
            }
            Some(rustls::Error::AlertReceived(alert)) if is_about_our_certificate(*alert) => {
                return Failure::ClientCertificateRefused;
            }
            Some(rustls::Error::InvalidMessage(_)) => {
                return self.broken("what answers there does not speak TLS".into());
            }
            _ => {}
        }
        if find::<hyper::Error>(error).is_some_and(hyper::Error::is_parse) {
            return Failure::NotAnApi;
        }
        if causes(error).any(is_hang_up) {
            return self.dropped();
        }
        self.broken(cause)
    }

    pub fn dropped(&self) -> Failure {
        Failure::Dropped { route: self.name() }
    }

    pub fn silent(&self, limit: Duration) -> Failure {
        Failure::Silent {
            route: self.name(),
            limit,
        }
    }

    fn broken(&self, cause: String) -> Failure {
        Failure::Route {
            route: self.name(),
            cause,
        }
    }

    fn name(&self) -> String {
        match &self.proxy {
            Some(proxy) => format!("{} through the proxy {proxy}", self.server),
            None => self.server.clone(),
        }
    }
}

fn causes<'e>(error: &'e (dyn Error + 'static)) -> impl Iterator<Item = &'e (dyn Error + 'static)> {
    // `source` of an I/O error skips the error that it wraps.
    std::iter::successors(Some(error), |&error| {
        match error
            .downcast_ref::<io::Error>()
            .and_then(io::Error::get_ref)
        {
            Some(wrapped) => Some(wrapped as &dyn Error),
            None => error.source(),
        }
    })
}

fn find<'e, T: Error + 'static>(error: &'e (dyn Error + 'static)) -> Option<&'e T> {
    causes(error).find_map(|cause| cause.downcast_ref())
}

fn is_hang_up(error: &(dyn Error + 'static)) -> bool {
    if let Some(error) = error.downcast_ref::<hyper::Error>() {
        return error.is_incomplete_message() || error.is_canceled() || error.is_closed();
    }
    matches!(
        error.downcast_ref().map(io::Error::kind),
        Some(
            ErrorKind::ConnectionReset
                | ErrorKind::ConnectionAborted
                | ErrorKind::BrokenPipe
                | ErrorKind::UnexpectedEof
        )
    )
}

fn is_about_our_certificate(alert: AlertDescription) -> bool {
    matches!(
        alert,
        AlertDescription::BadCertificate
            | AlertDescription::CertificateExpired
            | AlertDescription::CertificateRequired
            | AlertDescription::CertificateRevoked
            | AlertDescription::CertificateUnknown
            | AlertDescription::DecryptError
            | AlertDescription::UnknownCA
    )
}

fn distrust(fault: &CertificateError) -> Distrust {
    match fault {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
            Distrust::UnknownAuthority
        }
        CertificateError::Expired | CertificateError::ExpiredContext { .. } => Distrust::Expired,
        CertificateError::NotValidYet | CertificateError::NotValidYetContext { .. } => {
            Distrust::NotYetValid
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => {
            Distrust::WrongName
        }
        CertificateError::Other(other) => Distrust::Other(format!(
            "it is not itself in the certificate-authority, and cannot be checked \
             against it ({other})"
        )),
        other => Distrust::Other(other.to_string()),
    }
}
