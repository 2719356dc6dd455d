//! The flags that say what to read.

use super::completion;
use crate::families::Batch;
use crate::model::Role;
use crate::source::{Exclusions, Input};
use anyhow::anyhow;
use clap_complete::ArgValueCompleter;
use std::path::PathBuf;

/// Files, dumps and Kustomizations.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Paths {
    /// Files, directories, archives or dumps; - is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The same. All paths under one LABEL are one cluster
    #[arg(short = 'f', long = "filename", value_name = "[LABEL=]PATH")]
    files: Vec<PathBuf>,
    /// Render this Kustomization with `kubectl kustomize`, and read the result
    #[arg(short = 'k', long = "kustomize", value_name = "[LABEL=]DIR")]
    kustomizations: Vec<PathBuf>,
    #[command(flatten)]
    pub exclude: Exclude,
    /// Directories are always read recursively
    #[arg(short = 'R', long, hide = true)]
    recursive: bool,
}

impl Paths {
    /// For a command that has a flag of its own for them.
    pub fn of(files: Vec<PathBuf>, exclude: Exclude) -> Paths {
        Paths {
            paths: Vec::new(),
            files,
            kustomizations: Vec::new(),
            exclude,
            recursive: false,
        }
    }

    pub fn inputs(&self) -> Vec<Input> {
        let paths = self.files.iter().chain(&self.paths);
        let rendered = self.kustomizations.iter();
        paths
            .map(|argument| Input::parse(argument))
            .chain(rendered.map(|argument| Input::kustomization(argument)))
            .collect()
    }

    /// The flags that name the same input again.
    pub fn repeated(&self) -> Vec<String> {
        let paths = self
            .files
            .iter()
            .chain(&self.paths)
            .map(|path| ("-f", path));
        let rendered = self.kustomizations.iter().map(|path| ("-k", path));
        paths
            .chain(rendered)
            .flat_map(|(flag, path)| [flag.to_owned(), path.display().to_string()])
            .chain(self.exclude.repeated())
            .collect()
    }
}

/// `--exclude`, for every command that reads paths.
#[derive(clap::Args, Clone, Default)]
pub struct Exclude {
    /// Leave out the files and folders below a path that match. It may repeat
    #[arg(long = "exclude", value_name = "GLOB", help_heading = "Input")]
    patterns: Vec<String>,
}

impl Exclude {
    pub fn apply(&self, inputs: &mut [Input]) -> anyhow::Result<()> {
        let exclusions =
            Exclusions::new(&self.patterns).map_err(|why| anyhow!("--exclude: {why}"))?;
        for input in inputs {
            input.exclusions = exclusions.clone();
        }
        Ok(())
    }

    pub fn repeated(&self) -> impl Iterator<Item = String> {
        let patterns = self.patterns.iter();
        patterns.map(|pattern| format!("--exclude={pattern}"))
    }
}

/// `--az`.
#[derive(clap::Args, Default)]
pub struct Azure {
    /// Run your own `az`, read-only, for Azure's side of each machine pool
    #[arg(long, help_heading = "Input")]
    pub az: bool,
}

impl Azure {
    pub fn repeated(&self) -> Option<String> {
        self.az.then(|| "--az".to_owned())
    }
}

/// The clusters and shoots of a control plane migration.
#[derive(clap::Args, Default)]
#[command(
    next_help_heading = "Control plane migration (each X is a path, a context, or kubeconfig:PATH)"
)]
pub struct Move {
    /// The garden
    #[arg(long, value_name = "X", add = ArgValueCompleter::new(completion::context_or_path))]
    garden: Vec<String>,
    /// The seed that the shoots leave
    #[arg(long, value_name = "X", add = ArgValueCompleter::new(completion::context_or_path))]
    source_seed: Vec<String>,
    /// The seed that they move to
    #[arg(long, value_name = "X", add = ArgValueCompleter::new(completion::context_or_path))]
    destination_seed: Vec<String>,
    /// The destination's Seed object [default: from the move under way, or the destination's Clusters]
    #[arg(long, value_name = "SEED")]
    to: Option<String>,
    /// Judge only this shoot. It may repeat [default: every shoot of the source seed]
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    shoot: Vec<String>,
}

impl Move {
    pub fn clusters(&self) -> impl Iterator<Item = (Role, &String)> {
        let flags = [
            (Role::Garden, &self.garden),
            (Role::SourceSeed, &self.source_seed),
            (Role::DestinationSeed, &self.destination_seed),
        ];
        flags
            .into_iter()
            .flat_map(|(role, values)| values.iter().map(move |value| (role, value)))
    }

    fn is_given(&self) -> bool {
        self.clusters().next().is_some() || self.to.is_some() || !self.shoot.is_empty()
    }

    /// The flags that name the same move again.
    pub fn repeated(&self) -> Vec<String> {
        let mut words = Vec::new();
        for (role, value) in self.clusters() {
            words.extend([format!("--{}", role.name()), value.clone()]);
        }
        if let Some(seed) = &self.to {
            words.extend(["--to".to_owned(), seed.clone()]);
        }
        words
    }

    /// The namespaces of the shoots, if each is named with one.
    pub fn namespaces(&self) -> Option<Vec<String>> {
        let namespace = |shoot: &String| Some(shoot.split_once('/')?.0.to_owned());
        self.shoot.iter().map(namespace).collect()
    }

    pub fn batch(&self) -> Batch {
        Batch {
            to: self.to.clone(),
            shoots: self.shoot.clone(),
        }
    }
}

/// The inputs of `audit` or of `preflight`, for a command that takes either.
#[derive(clap::Args)]
pub struct Either {
    #[command(flatten)]
    pub paths: Paths,
    #[command(flatten)]
    pub azure: Azure,
    #[command(flatten)]
    pub migration: Move,
}

impl Either {
    /// Set if they are those of `preflight`.
    pub fn batch(&self) -> Option<Batch> {
        self.migration.is_given().then(|| self.migration.batch())
    }
}
