//! What every format is written from.

use crate::audit::{Audit, Options};
use crate::families::{ShootVerdict, Verdict};
use crate::model::World;

/// The command line, as far as a `fix` with the same inputs needs it. It holds no credential.
#[derive(Clone, Default)]
pub struct Invocation {
    /// Paths, a move's three clusters, and connection flags.
    pub inputs: Vec<String>,
    /// The contexts that `--context` or the kubeconfig chose.
    pub contexts: Vec<String>,
    pub shoots: Vec<String>,
    /// The working directory, which paths in SARIF are relative to.
    pub directory: std::path::PathBuf,
}

/// A result, with all that it takes to word it.
pub struct Report<'r> {
    pub world: &'r World,
    pub audit: &'r Audit,
    pub options: &'r Options,
    pub invocation: &'r Invocation,
    /// `--verdict`: the shoots to list.
    pub verdicts: &'r [Verdict],
    pub status: u8,
}

impl Report<'_> {
    pub(super) fn listed_shoots(&self) -> impl Iterator<Item = &ShootVerdict> {
        self.audit
            .shoots
            .iter()
            .flatten()
            .filter(|shoot| self.verdicts.is_empty() || self.verdicts.contains(&shoot.verdict))
    }
}
