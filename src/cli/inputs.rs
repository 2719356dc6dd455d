//! The flags that say what to read, resolved into paths and clusters.

use super::{completion, connection, load};
use crate::families::Batch;
use crate::model::Role;
use crate::report::Invocation;
use crate::source::live::{Kubeconfigs, Target};
use crate::source::{Exclusions, Extras, Input};
use anyhow::{anyhow, bail};
use clap_complete::ArgValueCompleter;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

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
    exclude: Exclude,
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

    fn inputs(&self) -> Vec<Input> {
        let paths = self.files.iter().chain(&self.paths);
        let rendered = self.kustomizations.iter();
        paths
            .map(|argument| Input::parse(argument))
            .chain(rendered.map(|argument| Input::kustomization(argument)))
            .collect()
    }

    /// The flags that name the same input again.
    fn repeated(&self) -> Vec<String> {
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
    fn clusters(&self) -> impl Iterator<Item = (Role, &String)> {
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
    paths: Paths,
    #[command(flatten)]
    pub azure: load::Azure,
    #[command(flatten)]
    migration: Move,
}

impl Either {
    /// Set if they are those of `preflight`.
    pub fn batch(&self) -> Option<Batch> {
        self.migration.is_given().then(|| self.migration.batch())
    }

    pub fn resolve(&self, flags: &connection::Flags) -> anyhow::Result<Sources> {
        resolve(&self.paths, &self.migration, flags)
    }
}

/// Everything to read.
pub struct Sources {
    pub paths: Vec<Input>,
    pub targets: Vec<Target>,
    pub scope: Option<String>,
    /// The namespaces to fall back on where a list across the cluster is refused.
    pub namespaces: Vec<String>,
    pub invocation: Invocation,
    /// No input was named, so the current context is read.
    pub is_bare: bool,
    pub extras: Extras,
}

/// Each kubeconfig is read once, and only if it is needed: it may be a pipe.
#[derive(Default)]
pub struct Loaded(BTreeMap<Option<PathBuf>, Kubeconfigs>);

impl Loaded {
    pub fn get(&mut self, path: Option<&Path>) -> anyhow::Result<Kubeconfigs> {
        let key = path.map(Path::to_owned);
        if !self.0.contains_key(&key) {
            self.0.insert(
                key.clone(),
                Kubeconfigs::load(path).map_err(|why| anyhow!(why))?,
            );
        }
        Ok(self.0[&key].clone())
    }
}

pub fn resolve(
    paths: &Paths,
    migration: &Move,
    flags: &connection::Flags,
) -> anyhow::Result<Sources> {
    let mut kubeconfigs = Loaded::default();
    let mut sources = without_contexts(paths, migration, flags, &mut kubeconfigs)?;
    add_contexts(&mut sources, flags, &mut kubeconfigs)?;
    Ok(sources)
}

/// The context that `kubeconfig:PATH` stands for: the current one, or else the only one.
pub fn own_context(files: &Kubeconfigs) -> Option<&str> {
    if files.current().is_none() && files.contexts().count() == 1 {
        return files.contexts().next();
    }
    files.current()
}

/// All but the current context and those of `--context`.
pub fn without_contexts(
    paths: &Paths,
    migration: &Move,
    flags: &connection::Flags,
    kubeconfigs: &mut Loaded,
) -> anyhow::Result<Sources> {
    let inputs = paths.inputs();
    let scope = flags.namespace.clone().filter(|_| !flags.all_namespaces);
    let mut sources = Sources {
        targets: Vec::new(),
        namespaces: scope.iter().cloned().collect(),
        scope,
        extras: Extras::default(),
        invocation: Invocation {
            shoots: migration.shoot.clone(),
            directory: std::env::current_dir().unwrap_or_default(),
            ..Invocation::default()
        },
        is_bare: inputs.is_empty()
            && migration.clusters().next().is_none()
            && !flags.names_a_cluster(),
        paths: inputs,
    };
    let mut repeated = paths.repeated();
    let target = |name: &str, role, context: Option<&str>, files| Target {
        name: name.to_owned(),
        role,
        context: context.map(str::to_owned),
        files,
        connection: flags.connection(),
    };

    for (role, value) in migration.clusters() {
        repeated.extend([format!("--{}", role.name()), value.clone()]);
        let input = Input::parse(Path::new(value));
        if let Some(path) = value
            .strip_prefix("kubeconfig:")
            .filter(|_| !Path::new(value).exists())
        {
            let files = kubeconfigs.get(Some(Path::new(path)))?;
            let context = own_context(&files).ok_or_else(|| {
                anyhow!(
                    "--{}: the kubeconfig {path} has no current context",
                    role.name()
                )
            })?;
            sources.targets.push(target(
                role.name(),
                Some(role),
                Some(context),
                files.clone(),
            ));
        } else if input.path.exists() || input.path == Path::new("-") {
            sources.paths.push(Input {
                label: input.label.or(Some(role.name().into())),
                role: Some(role),
                ..input
            });
        } else {
            let files = kubeconfigs.get(flags.kubeconfig.as_deref())?;
            if !files.contexts().any(|context| context == value) {
                bail!(
                    "--{}: {value} is neither a path nor a context of the kubeconfig",
                    role.name()
                );
            }
            let is_taken = sources.targets.iter().any(|other| other.name == *value);
            sources.targets.push(target(
                if is_taken { role.name() } else { value },
                Some(role),
                Some(value),
                files,
            ));
        }
    }
    paths.exclude.apply(&mut sources.paths)?;
    if sources
        .paths
        .iter()
        .filter(|input| input.path == Path::new("-"))
        .count()
        > 1
    {
        bail!("standard input can be read only once");
    }

    if sources.scope.is_none() {
        sources.namespaces = migration
            .shoot
            .iter()
            .map(|shoot| Some(shoot.split_once('/')?.0.to_owned()))
            .collect::<Option<_>>()
            .unwrap_or_default();
    }
    repeated.extend(
        migration
            .to
            .iter()
            .flat_map(|seed| ["--to".to_owned(), seed.clone()]),
    );
    sources.invocation.inputs = [repeated, flags.repeated()].concat();
    Ok(sources)
}

/// Those of `--context` or, if no input was named, the current one.
pub fn add_contexts(
    sources: &mut Sources,
    flags: &connection::Flags,
    kubeconfigs: &mut Loaded,
) -> anyhow::Result<()> {
    if !sources.is_bare && !flags.names_a_cluster() {
        return Ok(());
    }
    let files = kubeconfigs.get(flags.kubeconfig.as_deref())?;
    let target = |name: &str, context: Option<&str>| Target {
        name: name.to_owned(),
        role: None,
        context: context.map(str::to_owned),
        files: files.clone(),
        connection: flags.connection(),
    };
    let mut contexts: Vec<String> = files
        .current()
        .filter(|_| sources.is_bare)
        .map(str::to_owned)
        .into_iter()
        .collect();
    for pattern in flags
        .context
        .iter()
        .map(String::as_str)
        .chain(flags.all_contexts.then_some("*"))
    {
        let new: Vec<String> = files
            .matching(pattern)
            .map_err(|why| anyhow!(why))?
            .into_iter()
            .filter(|name| !contexts.contains(name))
            .collect();
        contexts.extend(new);
    }
    sources.targets.extend(
        contexts
            .iter()
            .map(|context| target(context, Some(context))),
    );
    if contexts.is_empty() {
        sources.targets.push(target("cluster", None));
    }
    sources.invocation.contexts = contexts;
    Ok(())
}
