//! Resolves the flags that say what to read into paths and clusters.

use super::connection;
use super::inputs::{Move, Paths};
use crate::model::Role;
use crate::report::Invocation;
use crate::source::live::{Kubeconfigs, Target};
use crate::source::{Extras, Input};
use anyhow::{Context, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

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

/// What an argument names that may be a path, a context or `kubeconfig:PATH`.
pub enum Named<'v> {
    Path(Input),
    Kubeconfig(&'v str),
    /// Or nothing at all.
    Context,
}

impl Named<'_> {
    /// A file that exists is a path, whatever it is called.
    pub fn by(value: &str) -> Named<'_> {
        let input = Input::parse(Path::new(value));
        if is_standard_input(&input) || input.path.exists() {
            return Named::Path(input);
        }
        let file = value.strip_prefix("kubeconfig:");
        file.map_or(Named::Context, Named::Kubeconfig)
    }
}

fn is_standard_input(input: &Input) -> bool {
    input.path == Path::new("-")
}

pub fn check_standard_input<'i>(inputs: impl Iterator<Item = &'i Input>) -> anyhow::Result<()> {
    let uses = inputs.filter(|input| is_standard_input(input)).count();
    ensure!(uses <= 1, "standard input can be read only once");
    Ok(())
}

pub fn resolve(
    paths: &Paths,
    migration: &Move,
    flags: &connection::Flags,
) -> anyhow::Result<Sources> {
    let mut resolver = Resolver::new(flags);
    let mut sources = resolver.without_contexts(paths, migration)?;
    resolver.add_contexts(&mut sources)?;
    Ok(sources)
}

/// Reads each kubeconfig once, and only if it is needed: it may be a pipe.
pub struct Resolver<'f> {
    flags: &'f connection::Flags,
    loaded: BTreeMap<Option<PathBuf>, Kubeconfigs>,
}

impl<'f> Resolver<'f> {
    pub fn new(flags: &'f connection::Flags) -> Resolver<'f> {
        let loaded = BTreeMap::new();
        Resolver { flags, loaded }
    }

    fn kubeconfig(&mut self, path: Option<&Path>) -> anyhow::Result<Kubeconfigs> {
        let key = path.map(Path::to_owned);
        if let Some(files) = self.loaded.get(&key) {
            return Ok(files.clone());
        }
        let files = Kubeconfigs::load(path)?;
        self.loaded.insert(key, files.clone());
        Ok(files)
    }

    /// That of `--kubeconfig`, or the one that kubectl would find.
    pub fn usual_kubeconfig(&mut self) -> anyhow::Result<Kubeconfigs> {
        self.kubeconfig(self.flags.kubeconfig.as_deref())
    }

    /// The cluster has the context's name.
    pub fn target(&self, context: Option<&str>, files: &Kubeconfigs) -> Target {
        Target {
            name: context.unwrap_or("cluster").to_owned(),
            role: None,
            context: context.map(str::to_owned),
            files: files.clone(),
            connection: self.flags.connection(),
        }
    }

    /// For `kubeconfig:PATH`: its current context, or else its only one.
    pub fn target_in(&mut self, path: &str) -> anyhow::Result<Target> {
        let files = self.kubeconfig(Some(Path::new(path)))?;
        let context = match (files.current(), &Vec::from_iter(files.contexts())[..]) {
            (Some(context), _) | (None, &[context]) => context,
            _ => bail!("the kubeconfig {path} has no current context"),
        };
        Ok(self.target(Some(context), &files))
    }

    /// All but the current context and those of `--context`.
    pub fn without_contexts(&mut self, paths: &Paths, migration: &Move) -> anyhow::Result<Sources> {
        let (flags, inputs) = (self.flags, paths.inputs());
        let scope = if flags.all_namespaces {
            None
        } else {
            flags.namespace.clone()
        };
        let mut sources = Sources {
            targets: Vec::new(),
            namespaces: match &scope {
                Some(namespace) => vec![namespace.clone()],
                None => migration.namespaces().unwrap_or_default(),
            },
            scope,
            extras: Extras::default(),
            invocation: Invocation {
                inputs: [paths.repeated(), migration.repeated(), flags.repeated()].concat(),
                shoots: migration.batch().shoots,
                directory: std::env::current_dir().unwrap_or_default(),
                ..Invocation::default()
            },
            is_bare: inputs.is_empty()
                && migration.clusters().next().is_none()
                && !flags.names_a_cluster(),
            paths: inputs,
        };
        for (role, value) in migration.clusters() {
            self.add_in_role(&mut sources, role, value)
                .with_context(|| format!("--{}", role.name()))?;
        }
        paths.exclude.apply(&mut sources.paths)?;
        check_standard_input(sources.paths.iter())?;
        Ok(sources)
    }

    fn add_in_role(
        &mut self,
        sources: &mut Sources,
        role: Role,
        value: &str,
    ) -> anyhow::Result<()> {
        let (mut target, is_named_by_role) = match Named::by(value) {
            Named::Path(input) => {
                sources.paths.push(Input {
                    label: input.label.or(Some(role.name().into())),
                    role: Some(role),
                    ..input
                });
                return Ok(());
            }
            Named::Kubeconfig(path) => (self.target_in(path)?, true),
            Named::Context => {
                let files = self.usual_kubeconfig()?;
                if !files.contexts().any(|context| context == value) {
                    bail!("{value} is neither a path nor a context of the kubeconfig");
                }
                let is_taken = sources.targets.iter().any(|other| other.name == value);
                (self.target(Some(value), &files), is_taken)
            }
        };
        if is_named_by_role {
            target.name = role.name().into();
        }
        target.role = Some(role);
        sources.targets.push(target);
        Ok(())
    }

    /// Those of `--context` or, if no input was named, the current one.
    pub fn add_contexts(&mut self, sources: &mut Sources) -> anyhow::Result<()> {
        let flags = self.flags;
        if !sources.is_bare && !flags.names_a_cluster() {
            return Ok(());
        }
        let files = self.usual_kubeconfig()?;
        let mut contexts = Vec::new();
        if sources.is_bare {
            contexts.extend(files.current().map(str::to_owned));
        }
        let patterns = flags.context.iter().map(String::as_str);
        for pattern in patterns.chain(flags.all_contexts.then_some("*")) {
            let mut new = files.matching(pattern)?;
            new.retain(|name| !contexts.contains(name));
            contexts.extend(new);
        }
        for context in &contexts {
            sources.targets.push(self.target(Some(context), &files));
        }
        if contexts.is_empty() {
            sources.targets.push(self.target(None, &files));
        }
        sources.invocation.contexts = contexts;
        Ok(())
    }
}
