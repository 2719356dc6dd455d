//! The flags with which kubectl reaches a cluster as we did, for scripts and printed commands.

use super::kubeconfig::Target;
use std::path::Path;

/// How kubectl reaches the same server, with the same trust and identity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// Each is one word, `--name=value`, not yet quoted for a shell. Paths are absolute.
    pub flags: Vec<String>,
    /// A token or a password was given on the command line. The flags never hold it.
    pub omits_credential: bool,
    /// The kubeconfig was a pipe, so no flag can name it.
    pub kubeconfig_was_pipe: bool,
}

impl Access {
    pub(super) fn of(target: &Target) -> Access {
        let given = &target.connection;
        let absolute = |path: &str| {
            Some(
                std::path::absolute(Path::new(path))
                    .ok()?
                    .display()
                    .to_string(),
            )
        };
        let named = [
            ("kubeconfig", target.files.path().and_then(absolute)),
            ("context", target.context.clone()),
            ("cluster", given.cluster.clone()),
            ("user", given.user.clone()),
            (
                "server",
                given.server.clone().filter(|url| !url.contains('@')),
            ),
            ("tls-server-name", given.tls_server_name.clone()),
            (
                "insecure-skip-tls-verify",
                given.insecure.map(|on| on.to_string()),
            ),
            (
                "certificate-authority",
                given.certificate_authority.as_deref().and_then(absolute),
            ),
            (
                "client-certificate",
                given.client_certificate.as_deref().and_then(absolute),
            ),
            ("client-key", given.client_key.as_deref().and_then(absolute)),
            ("as", given.impersonate.clone()),
            ("as-uid", given.impersonate_uid.clone()),
        ];
        let single = named
            .into_iter()
            .filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
        let groups = given
            .impersonate_groups
            .iter()
            .map(|group| format!("--as-group={group}"));
        Access {
            flags: single.chain(groups).collect(),
            omits_credential: given.token.is_some(),
            kubeconfig_was_pipe: target.files.has_pipe,
        }
    }
}
