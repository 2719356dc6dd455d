//! What the command line asks of `fix`.

use std::path::PathBuf;

/// kubectl's `--dry-run`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DryRun {
    /// Show the patches, and change nothing
    Client,
    /// Also have the cluster validate each patch
    Server,
    /// Ask, then apply
    #[default]
    None,
}

/// The flags of `fix` itself.
pub struct Settings {
    pub strategies: Vec<String>,
    pub yes: bool,
    pub allow_disruptive: bool,
    pub dry_run: DryRun,
    pub in_place: bool,
    pub emit: Option<PathBuf>,
    pub width: usize,
}
