//! Plans the fixes that the rules offer, shows them, asks, and applies them to a cluster, to files or to a script.

mod ask;
mod cluster;
mod file;
mod interrupt;
mod run;
mod script;
mod show;
mod steps;

pub use run::run;

use std::path::PathBuf;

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

pub struct Settings {
    pub strategies: Vec<String>,
    pub yes: bool,
    pub allow_disruptive: bool,
    pub dry_run: DryRun,
    pub in_place: bool,
    pub emit: Option<PathBuf>,
    pub width: usize,
}
