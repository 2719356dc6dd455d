//! What is shown to a server to prove who asks.

use super::error::LoginError;
use crate::source::live::address::secret_header;
use crate::source::live::kubeconfig::KeyPair;
use http::HeaderValue;
use jiff::Timestamp;

/// A header, a client certificate, both or neither.
#[derive(Default)]
pub struct Credential {
    pub authorization: Option<HeaderValue>,
    pub key_pair: Option<KeyPair>,
    pub expires: Option<Timestamp>,
}

impl Credential {
    pub(super) fn set_token(&mut self, token: &str) -> Result<(), LoginError> {
        let header = secret_header(&format!("Bearer {token}"));
        self.authorization = Some(header.ok_or(LoginError::TokenNotAHeader)?);
        Ok(())
    }

    pub fn has_expired(&self) -> bool {
        self.expires.is_some_and(|time| time <= Timestamp::now())
    }

    pub fn is_same_as(&self, other: &Credential) -> bool {
        self.authorization == other.authorization && self.key_pair == other.key_pair
    }

    /// A server's words, without the credential if they echo it.
    pub fn hide_in(&self, text: &str) -> String {
        let header = self
            .authorization
            .as_ref()
            .and_then(|header| header.to_str().ok());
        match header.and_then(|header| header.split_once(' ')) {
            Some((_, secret)) => text.replace(secret, "(credential)"),
            None => text.to_owned(),
        }
    }
}
