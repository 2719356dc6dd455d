//! The TLS settings for one server: whom to trust, and which client certificate to show.

use super::trust::Bundle;
use crate::source::live::failure::{Distrust, Failure};
use crate::source::live::kubeconfig::{KeyPair, KubeconfigError, Profile};
use crate::source::live::login::LoginError;
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use kube::client::ConfigExt;
use rustls::client::danger::ServerCertVerifier;
use rustls::crypto::aws_lc_rs::{default_provider, sign::any_supported_type};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, InconsistentKeys};
use std::sync::{Arc, LazyLock};

/// The system's own verifier, if it has any authority. It is slow to load, and seldom needed.
static SYSTEM: LazyLock<Option<Arc<dyn ServerCertVerifier>>> = LazyLock::new(|| {
    let verifier = rustls_platform_verifier::Verifier::new(Arc::new(default_provider())).ok()?;
    Some(Arc::new(verifier))
});

/// As in kubectl, the same settings serve for the server and for an https proxy.
pub struct Tls {
    config: ClientConfig,
    name: Option<ServerName<'static>>,
}

impl Tls {
    /// With `is_used` false, it trusts nobody, and no authority is loaded.
    pub fn new(
        profile: &Profile,
        key_pair: Option<&KeyPair>,
        is_used: bool,
    ) -> Result<Tls, Failure> {
        let distrust = |fault| Failure::Certificate {
            server: profile.server.to_string(),
            fault,
        };
        let is_insecure = profile.cluster.insecure_skip_tls_verify == Some(true);
        let mut base = kube::Config::new(profile.server.uri.clone());
        base.root_cert = Some(Vec::new());
        base.accept_invalid_certs = is_insecure;
        let mut config = base
            .rustls_client_config()
            .map_err(|error| distrust(Distrust::Other(error.to_string())))?;

        if is_used && !is_insecure {
            let verifier: Arc<dyn ServerCertVerifier> = match &profile.authority {
                Some(pem) => {
                    Arc::new(Bundle::from_pem(pem).ok_or(KubeconfigError::EmptyAuthority)?)
                }
                None => SYSTEM
                    .clone()
                    .ok_or_else(|| distrust(Distrust::NoAuthorities))?,
            };
            config.dangerous().set_certificate_verifier(verifier);
        }
        if let Some(pair) = key_pair {
            config.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(identity(pair)?));
        }
        let name = profile
            .cluster
            .tls_server_name
            .clone()
            .map(ServerName::try_from);
        let name = name
            .transpose()
            .map_err(|_| KubeconfigError::BadServerName)?;
        Ok(Tls { config, name })
    }

    /// Speaks TLS over the connector's streams, where a URL is https.
    pub fn over<C>(&self, connector: C) -> HttpsConnector<C> {
        let mut builder = HttpsConnectorBuilder::new()
            .with_tls_config(self.config.clone())
            .https_or_http();
        if let Some(name) = self.name.clone() {
            builder = builder.with_server_name_resolver(FixedServerNameResolver::new(name));
        }
        builder.enable_http1().wrap_connector(connector)
    }
}

/// The certificate is sent as it is. rustls cannot parse X.509 v1, which MicroK8s issues.
fn identity(pair: &KeyPair) -> Result<CertifiedKey, LoginError> {
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&pair.certificate).collect();
    let chain = chain
        .ok()
        .filter(|chain| !chain.is_empty())
        .ok_or(LoginError::BadCertificate)?;
    let key = PrivateKeyDer::from_pem_slice(&pair.key).map_err(|_| LoginError::BadKey)?;
    let key = any_supported_type(&key).map_err(|_| LoginError::BadKey)?;
    let identity = CertifiedKey::new(chain, key);
    if identity.keys_match() == Err(InconsistentKeys::KeyMismatch.into()) {
        return Err(LoginError::WrongKey);
    }
    Ok(identity)
}
