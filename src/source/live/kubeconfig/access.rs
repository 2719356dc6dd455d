//! The flags with which kubectl reaches a cluster as we did, for scripts and printed commands.

use super::connection::Connection;
use super::files::is_pipe;
use super::target::Target;
use std::path::Path;

/// How kubectl reaches the same server, with the same trust and identity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// Each is one word, `--name=value`, not yet quoted for a shell. Paths are absolute.
    pub flags: Vec<String>,
    /// A token or a password was given on the command line, or a key in a pipe. The flags lack it.
    pub omits_credential: bool,
    /// The kubeconfig was a pipe, so no flag can name it.
    pub kubeconfig_was_pipe: bool,
}

impl Access {
    pub fn of(target: &Target) -> Access {
        let given = &target.connection;
        let mut access = Access {
            flags: Vec::new(),
            omits_credential: given.has_secret(),
            kubeconfig_was_pipe: target.files.has_pipe(),
        };
        if let Some(path) = target.files.explicit().and_then(lasting) {
            access.flags.push(format!("--kubeconfig={path}"));
        }
        if let Some(context) = &target.context {
            access.flags.push(format!("--context={context}"));
        }
        for (flag, value) in given.shown() {
            if !Connection::FILES.contains(&flag) {
                access.flags.push(format!("{flag}={value}"));
            } else if let Some(path) = lasting(Path::new(&value)) {
                access.flags.push(format!("{flag}={path}"));
            } else {
                access.omits_credential = true;
            }
        }
        if given.insecure {
            access.flags.push("--insecure-skip-tls-verify".into());
        }
        access
    }
}

/// The path as a later command in another folder must spell it. A pipe has none.
fn lasting(path: &Path) -> Option<String> {
    if is_pipe(path) {
        return None;
    }
    Some(std::path::absolute(path).ok()?.display().to_string())
}
