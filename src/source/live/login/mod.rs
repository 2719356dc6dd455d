//! Finds the credential that kubectl would send, running a plugin or a refresh where it would.

mod credential;
mod error;
mod oidc;
mod plugin;

pub use credential::Credential;
pub use error::LoginError;

use super::address::Password;
use super::kubeconfig::{Profile, Target};
use kube::config::{AuthInfo, AuthProviderConfig};
use secrecy::ExposeSecret;

pub async fn log_in(target: &Target, profile: &Profile) -> Result<Credential, LoginError> {
    // Whatever is sent in the clear can be read on the way.
    if !profile.server.is_tls() {
        return Ok(Credential::default());
    }
    let user = &profile.user;
    if let Some(provider) = &user.auth_provider {
        check_provider(provider)?;
    }
    let mut credential = Credential {
        key_pair: profile.key_pair.clone(),
        ..Credential::default()
    };
    if let Some(token) = token(user)? {
        credential.set_token(&token)?;
    } else if let Some(name) = &user.username {
        let password = Password {
            user: name.clone(),
            secret: user.password.clone().unwrap_or_default(),
        };
        credential.authorization = password.header();
    } else if user.auth_provider.is_some() {
        let id = oidc::id_token(target, profile).await?;
        credential.set_token(&id.token)?;
        credential.expires = Some(id.expires);
    } else if let Some(exec) = &user.exec
        && credential.key_pair.is_none()
    {
        credential = plugin::run(exec, profile, &target.connection).await?;
    } else if let Some(password) = &profile.server.login {
        credential.authorization = password.header();
    }
    Ok(credential)
}

fn check_provider(provider: &AuthProviderConfig) -> Result<(), LoginError> {
    let removed = |name, plugin| Err(LoginError::RemovedProvider { name, plugin });
    match provider.name.as_str() {
        "oidc" => Ok(()),
        "gcp" => removed("gcp", "gke-gcloud-auth-plugin"),
        "azure" => removed("azure", "kubelogin"),
        other => Err(LoginError::UnknownProvider(other.to_owned())),
    }
}

/// The file beats `token`, which stands in only while the file is missing or empty.
fn token(user: &AuthInfo) -> Result<Option<String>, LoginError> {
    let inline = user
        .token
        .as_ref()
        .map(|token| token.expose_secret().to_owned());
    let Some(path) = &user.token_file else {
        return Ok(inline);
    };
    let cause = match std::fs::read_to_string(path) {
        Ok(text) if !text.trim().is_empty() => return Ok(Some(text.trim().to_owned())),
        Ok(_) => "it is empty".to_owned(),
        Err(cause) => cause.to_string(),
    };
    inline.map(Some).ok_or_else(|| LoginError::TokenFile {
        path: path.clone(),
        cause,
    })
}
