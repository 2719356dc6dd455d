//! Keys and certificates, made afresh for each test.

use base64::prelude::*;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair, SignatureAlgorithm,
    date_time_ymd,
};
use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use std::sync::Arc;

/// What a certificate says of itself. The default suits a mock on loopback.
#[derive(Clone, Copy)]
pub struct Profile {
    pub host: &'static str,
    pub is_authority: bool,
    /// The first year in which it is valid, and the first in which it no longer is.
    pub years: (i32, i32),
    pub algorithm: &'static SignatureAlgorithm,
}

impl Default for Profile {
    fn default() -> Profile {
        Profile {
            host: "127.0.0.1",
            is_authority: false,
            years: (2000, 3000),
            algorithm: &rcgen::PKCS_ECDSA_P256_SHA256,
        }
    }
}

impl Profile {
    pub fn authority() -> Profile {
        Profile {
            is_authority: true,
            ..Profile::default()
        }
    }
}

/// A certificate with its key.
pub struct Certificate {
    signed: rcgen::Certificate,
    params: CertificateParams,
    pub key: KeyPair,
}

impl Certificate {
    pub fn authority() -> Certificate {
        Certificate::self_signed(Profile::authority())
    }

    pub fn self_signed(profile: Profile) -> Certificate {
        Certificate::new(profile, None)
    }

    pub fn issue(&self, profile: Profile) -> Certificate {
        Certificate::new(profile, Some(self))
    }

    fn new(profile: Profile, issuer: Option<&Certificate>) -> Certificate {
        let key = KeyPair::generate_for(profile.algorithm).unwrap();
        let mut params = CertificateParams::new([profile.host.to_owned()]).unwrap();
        params.not_before = date_time_ymd(profile.years.0, 1, 1);
        params.not_after = date_time_ymd(profile.years.1, 1, 1);
        if profile.is_authority {
            params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
            params
                .distinguished_name
                .push(DnType::CommonName, "authority");
        }
        let signed = match issuer {
            Some(issuer) => {
                params.signed_by(&key, &Issuer::from_params(&issuer.params, &issuer.key))
            }
            None => params.self_signed(&key),
        };
        Certificate {
            signed: signed.unwrap(),
            params,
            key,
        }
    }

    pub fn pem(&self) -> String {
        self.signed.pem()
    }

    /// As a kubeconfig holds it.
    pub fn data(&self) -> String {
        BASE64_STANDARD.encode(self.pem())
    }

    pub fn key_data(&self) -> String {
        BASE64_STANDARD.encode(self.key.serialize_pem())
    }

    /// A client need show no certificate, but one that it shows must be of this authority.
    pub fn server_config(&self, authority: &Certificate) -> ServerConfig {
        let mut roots = RootCertStore::empty();
        roots.add(authority.signed.der().clone()).unwrap();
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let clients =
            WebPkiClientVerifier::builder_with_provider(Arc::new(roots), provider.clone())
                .allow_unauthenticated();
        let key = PrivateKeyDer::try_from(self.key.serialize_der()).unwrap();
        // Built by hand, so that a test can show a certificate whose key it does not have.
        let identity = rustls::sign::CertifiedKey::new(
            vec![self.signed.der().clone()],
            provider.key_provider.load_private_key(key).unwrap(),
        );
        ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(clients.build().unwrap())
            .with_cert_resolver(Arc::new(rustls::sign::SingleCertAndKey::from(identity)))
    }
}
