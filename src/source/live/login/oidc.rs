//! The `oidc` auth-provider. A refresh token may work only once, so kubectl does the refresh: it
//! knows the issuer's protocol, holds the kubeconfig's lock, and saves the new tokens.

use super::error::OidcFault;
use crate::source::live::kubeconfig::{Access, Profile, Target};
use crate::source::process::{self, Failure};
use base64::prelude::*;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use tokio::process::Command;
use tokio::sync::Mutex;

/// kubectl refreshes a token that has less than this to live.
const MARGIN: SignedDuration = SignedDuration::from_secs(10);

/// Held during a refresh. Several contexts may share one user, or one file.
static REFRESH: Mutex<()> = Mutex::const_new(());

/// An id-token, and when it is due for a refresh.
pub struct IdToken {
    pub token: String,
    pub expires: Timestamp,
}

impl IdToken {
    fn is_fresh(&self) -> bool {
        self.expires > Timestamp::now()
    }
}

pub async fn id_token(target: &Target, profile: &Profile) -> Result<IdToken, OidcFault> {
    for key in ["idp-issuer-url", "client-id"] {
        setting(profile, key).ok_or(OidcFault::Lacks(key))?;
    }
    if let Some(id) = stored(profile)?.filter(IdToken::is_fresh) {
        return Ok(id);
    }
    if target.files.has_pipe() {
        return Err(OidcFault::Piped);
    }

    let _turn = REFRESH.lock().await;
    let profile = reread(target)?;
    let old = match stored(&profile)? {
        Some(id) if id.is_fresh() => return Ok(id),
        old => old.map(|id| id.token),
    };
    setting(&profile, "refresh-token").ok_or(OidcFault::NoRefreshToken)?;
    check_saveable(target, &profile)?;
    let program = refresh(target).await?;
    let new = stored(&reread(target)?)?;
    new.filter(|id| Some(&id.token) != old.as_ref())
        .ok_or(OidcFault::NotRefreshed(program))
}

fn setting<'p>(profile: &'p Profile, key: &str) -> Option<&'p String> {
    profile.user.auth_provider.as_ref()?.config.get(key)
}

fn stored(profile: &Profile) -> Result<Option<IdToken>, OidcFault> {
    let Some(token) = setting(profile, "id-token") else {
        return Ok(None);
    };
    let expires = expiry(token).ok_or(OidcFault::NotAJwt)?;
    Ok(Some(IdToken {
        token: token.clone(),
        expires,
    }))
}

fn expiry(token: &str) -> Option<Timestamp> {
    let [_, claims, _] = token.split('.').collect::<Vec<_>>()[..] else {
        return None;
    };
    let claims: Value =
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claims).ok()?).ok()?;
    let seconds = claims["exp"].as_f64().unwrap_or_default() as i64;
    let end = Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX);
    end.checked_sub(MARGIN).ok()
}

fn reread(target: &Target) -> Result<Profile, OidcFault> {
    let files = target.files.reload()?;
    Ok(Profile::of(&Target {
        files,
        ..target.clone()
    })?)
}

/// kubectl spends the refresh token first, and only then finds that it cannot save the new one.
fn check_saveable(target: &Target, profile: &Profile) -> Result<(), OidcFault> {
    // It locks every file, and writes the one that defines the user.
    let unlockable = target.files.paths().iter().find(|path| !is_lockable(path));
    let unwritable = profile.user_file.as_ref().filter(|path| !is_writable(path));
    match unwritable.or(unlockable) {
        Some(path) => Err(OidcFault::NotWritable(path.clone())),
        None => Ok(()),
    }
}

fn is_lockable(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else {
        return false;
    };
    let has_open_folder = path
        .parent()
        .is_some_and(|folder| tempfile::tempfile_in(folder).is_ok());
    has_open_folder && !path.with_added_extension("lock").exists()
}

/// A file that is marked read-only is left alone even by root.
fn is_writable(path: &Path) -> bool {
    let opened = File::options().write(true).open(path);
    opened
        .and_then(|file| file.metadata())
        .is_ok_and(|file| !file.permissions().readonly())
}

/// Has kubectl, or else oc, make one request, and returns which it was. What counts is the file
/// afterwards: the server need not answer.
async fn refresh(target: &Target) -> Result<&'static str, OidcFault> {
    for program in ["kubectl", "oc"] {
        let mut command = Command::new(program);
        command
            .args(["get", "--raw=/version", "--request-timeout=1s"])
            .args(Access::of(target).flags)
            .stdin(Stdio::null())
            // The issuer's reply, which it would quote, may hold tokens.
            .stderr(Stdio::null());
        // Not --request-timeout: stopping it between refresh and save would log the user out.
        match process::run(&mut command, target.connection.cluster_timeout).await {
            Ok(_) | Err(Failure::Late) => return Ok(program),
            Err(Failure::NotFound | Failure::Other(_)) => {}
        }
    }
    Err(OidcFault::NoKubectl)
}
