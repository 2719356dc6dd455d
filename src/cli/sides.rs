//! The two sides of `diff`, each resolved into paths and clusters.

use super::connection;
use super::inputs::{Exclude, Move, Paths};
use super::sources::{Named, Resolver, Sources, check_standard_input};
use crate::model::Both;
use crate::source::Extras;
use crate::source::live::Target;
use std::path::{Path, PathBuf};

/// What one side names.
#[derive(Default)]
struct Parts {
    paths: Vec<PathBuf>,
    targets: Vec<Target>,
    /// The contexts among them that are the usual kubeconfig's, and the flags that name the others.
    contexts: Vec<String>,
    repeated: Vec<String>,
}

/// `--context` adds to NEW. With neither that nor a part, NEW is the current context.
pub fn resolve(
    values: Both<Vec<String>>,
    exclude: &Exclude,
    flags: &connection::Flags,
) -> anyhow::Result<Both<Sources>> {
    let mut resolver = Resolver::new(flags);
    let mut side = |values: &[String], takes_contexts: bool| -> anyhow::Result<Sources> {
        let mut parts = Parts::default();
        for value in values {
            parts.add(value, &mut resolver)?;
        }
        let paths = Paths::of(parts.paths, exclude.clone());
        let mut sources = resolver.without_contexts(&paths, &Move::default())?;
        sources.is_bare = values.is_empty() && !flags.names_a_cluster();
        if takes_contexts {
            resolver.add_contexts(&mut sources)?;
        }
        let named = &sources.invocation.contexts;
        parts.targets.retain(|target| !named.contains(&target.name));
        parts.contexts.retain(|context| !named.contains(context));
        sources.targets.extend(parts.targets);
        sources.invocation.contexts.extend(parts.contexts);
        sources.invocation.inputs.extend(parts.repeated);
        sources.extras = Extras::history();
        Ok(sources)
    };
    let (old, new) = (side(&values.old, false)?, side(&values.new, true)?);
    check_standard_input(old.paths.iter().chain(&new.paths))?;
    Ok(Both { old, new })
}

impl Parts {
    fn add(&mut self, value: &str, resolver: &mut Resolver) -> anyhow::Result<()> {
        match Named::by(value) {
            Named::Path(_) => self.paths.push(value.into()),
            Named::Kubeconfig(file) => {
                let mut target = resolver.target_in(file)?;
                let flags = ["--kubeconfig", file, "--context", &target.name];
                self.repeated.extend(flags.map(str::to_owned));
                if self.targets.iter().any(|other| other.name == target.name) {
                    target.name = value.into();
                }
                self.targets.push(target);
            }
            Named::Context => {
                let files = resolver.usual_kubeconfig()?;
                // What is no context is read as a path, so that the report has it as a problem.
                let contexts = files.matching(value).unwrap_or_default();
                if contexts.is_empty() {
                    self.paths.push(value.into());
                }
                for name in contexts {
                    if !self.contexts.contains(&name) {
                        self.targets.push(resolver.target(Some(&name), &files));
                        self.contexts.push(name);
                    }
                }
            }
        }
        Ok(())
    }
}

/// A note for each part that may be a misspelt context.
pub fn unknown_names(sources: &Sources) -> impl Iterator<Item = String> {
    let paths = sources.paths.iter().filter(|input| input.label.is_none());
    let unknown = paths.filter(|input| input.path != Path::new("-") && !input.path.exists());
    unknown.map(|input| {
        let name = input.path.display();
        format!("{name} is neither a path nor a context of the kubeconfig")
    })
}
