//! What the command line says about reading clusters.

use crate::source::Extras;
use std::num::NonZeroUsize;

/// How the clusters of one run are read.
pub struct ReadOptions {
    /// `--parallel`.
    pub parallel: Option<NonZeroUsize>,
    /// Namespaces that hold all the subjects, for a user who may not list across the cluster.
    pub namespaces: Vec<String>,
    /// `-n`.
    pub scope: Option<String>,
    pub extras: Extras,
}
