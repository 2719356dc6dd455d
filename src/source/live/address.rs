//! The URL of a server or a proxy, with any user and password taken out so that it can be shown.

use base64::prelude::*;
use http::{HeaderValue, Uri};
use percent_encoding::percent_decode_str;
use secrecy::{ExposeSecret, SecretString};
use std::fmt;
use std::net::IpAddr;

/// A user and a password.
#[derive(Clone)]
pub struct Password {
    pub user: String,
    pub secret: SecretString,
}

impl Password {
    /// The value of a header for basic authentication.
    pub fn header(&self) -> Option<HeaderValue> {
        let pair = format!("{}:{}", self.user, self.secret.expose_secret());
        secret_header(&format!("Basic {}", BASE64_STANDARD.encode(pair)))
    }
}

/// Nothing, if the text cannot stand in a header.
pub fn secret_header(text: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_str(text).ok()?;
    value.set_sensitive(true);
    Some(value)
}

/// A URL. It is displayed without its login.
#[derive(Clone)]
pub struct Address {
    pub uri: Uri,
    pub login: Option<Password>,
}

impl Address {
    /// With no scheme, it is `http://`. A query or a fragment is dropped.
    pub fn parse(text: &str) -> Option<Address> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let rest = rest.split(['?', '#']).next()?;
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let uri: Uri = format!("{}://{host}{path}", scheme.to_lowercase())
            .parse()
            .ok()?;
        // What only looks like a port may be the start of a password.
        let has_odd_port = uri.port().is_none() && uri.host()? != host;
        if has_odd_port || uri.host()?.is_empty() {
            return None;
        }
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (user, secret) = login.split_once(':').unwrap_or((login, ""));
        let login = (!login.is_empty()).then(|| Password {
            user: decode(user),
            secret: decode(secret).into(),
        });
        Some(Address { uri, login })
    }

    pub fn scheme(&self) -> &str {
        self.uri.scheme_str().unwrap_or_default()
    }

    pub fn is_tls(&self) -> bool {
        self.scheme() == "https"
    }

    /// In lower case, and without the brackets of an IPv6 address.
    pub fn host(&self) -> String {
        let host = self.uri.host().unwrap_or_default();
        host.trim_matches(['[', ']']).to_lowercase()
    }

    /// The host, if it is written as an address.
    pub fn ip(&self) -> Option<IpAddr> {
        let address: IpAddr = self.host().parse().ok()?;
        Some(address.to_canonical())
    }

    pub fn port(&self) -> u16 {
        self.uri.port_u16().unwrap_or(match self.scheme() {
            "https" => 443,
            "http" => 80,
            _ => 1080,
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.uri.to_string().trim_end_matches('/'))
    }
}
