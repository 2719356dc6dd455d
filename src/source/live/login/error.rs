//! Why there is no credential to send. No message quotes one, nor what a plugin printed.

use crate::source::live::kubeconfig::KubeconfigError;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

/// A failure to log in, before the server has had its say.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoginError {
    #[error("the token holds a line break or another control character, so it cannot be sent")]
    TokenNotAHeader,
    #[error("the tokenFile {path} cannot be used: {cause}")]
    TokenFile { path: String, cause: String },
    #[error("the client certificate is not a certificate in PEM")]
    BadCertificate,
    #[error(
        "the client key is not an unencrypted RSA (2048 bits or more), ECDSA or Ed25519 key in PEM"
    )]
    BadKey,
    #[error("the client key does not belong to the client certificate")]
    WrongKey,
    #[error("kubectl no longer has the auth-provider {name}. Use the exec plugin {plugin}")]
    RemovedProvider {
        name: &'static str,
        plugin: &'static str,
    },
    #[error("the auth-provider {0} is unknown. Only oidc is supported")]
    UnknownProvider(String),
    #[error("the user's exec entry {0}")]
    PluginEntry(&'static str),
    #[error("the credential plugin {name} {fault}")]
    Plugin { name: String, fault: PluginFault },
    #[error(transparent)]
    Oidc(#[from] OidcFault),
}

/// What a credential plugin did in place of giving a credential.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PluginFault {
    #[error("needs a terminal, and standard input is none")]
    NeedsTerminal,
    #[error("was not found. {hint}")]
    NotFound { hint: String },
    #[error("could not be started: {0}")]
    NotStarted(String),
    #[error("gave no answer in {} s (raise {flag})", limit.as_secs_f64())]
    Late { limit: Duration, flag: &'static str },
    #[error("failed ({0})")]
    Failed(ExitStatus),
    #[error("did not print an ExecCredential of {0}")]
    OtherOutput(String),
    #[error("gave neither a token nor a certificate")]
    Empty,
    #[error("gave a certificate or a key, but not both")]
    HalfAPair,
}

/// Why the `oidc` auth-provider has no valid id-token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OidcFault {
    #[error("the oidc auth-provider has no {0}")]
    Lacks(&'static str),
    #[error("the OIDC id-token is not a JWT")]
    NotAJwt,
    #[error(
        "the OIDC id-token is missing or has expired, and there is no refresh-token. \
         Log in again"
    )]
    NoRefreshToken,
    #[error(
        "the OIDC id-token has expired. It was not refreshed, because the new tokens could not \
         be saved in a kubeconfig that is a pipe"
    )]
    Piped,
    #[error(
        "the OIDC id-token has expired. It was not refreshed, because the new tokens could not \
         be saved: {0} is read-only or locked"
    )]
    NotWritable(PathBuf),
    #[error("the OIDC id-token has expired, and neither kubectl nor oc could be run to refresh it")]
    NoKubectl,
    #[error(
        "the OIDC id-token has expired, and {0} could not refresh it. Log in again, or run \
         `{0} version` for the cause"
    )]
    NotRefreshed(&'static str),
    #[error("the OIDC tokens cannot be read again: {0}")]
    Reread(#[from] KubeconfigError),
}
