//! The two sides of `diff`, each resolved into paths and clusters.

use super::connection;
use super::inputs::{self, Exclude, Loaded, Move, Paths, Sources};
use crate::model::Both;
use crate::source::live::Target;
use crate::source::{Extras, Input};
use anyhow::{anyhow, bail};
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
    let all = values.old.iter().chain(&values.new);
    if all
        .filter(|value| Input::parse(Path::new(value)).path == Path::new("-"))
        .count()
        > 1
    {
        bail!("standard input can be read only once");
    }
    let mut kubeconfigs = Loaded::default();
    let mut side = |values: &[String], takes_contexts: bool| -> anyhow::Result<Sources> {
        let mut parts = Parts::default();
        for value in values {
            parts.add(value, flags, &mut kubeconfigs)?;
        }
        let paths = Paths::of(parts.paths, exclude.clone());
        let mut sources =
            inputs::without_contexts(&paths, &Move::default(), flags, &mut kubeconfigs)?;
        sources.is_bare = values.is_empty() && !flags.names_a_cluster();
        if takes_contexts {
            inputs::add_contexts(&mut sources, flags, &mut kubeconfigs)?;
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
    Ok(Both {
        old: side(&values.old, false)?,
        new: side(&values.new, true)?,
    })
}

impl Parts {
    fn add(
        &mut self,
        value: &str,
        flags: &connection::Flags,
        kubeconfigs: &mut Loaded,
    ) -> anyhow::Result<()> {
        let target = |name: &str, context: &str, files| Target {
            name: name.to_owned(),
            role: None,
            context: Some(context.to_owned()),
            files,
            connection: flags.connection(),
        };
        let path = Input::parse(Path::new(value)).path;
        if path.exists() || path == Path::new("-") {
            self.paths.push(value.into());
        } else if let Some(file) = value.strip_prefix("kubeconfig:") {
            let files = kubeconfigs.get(Some(Path::new(file)))?;
            let context = inputs::own_context(&files)
                .ok_or_else(|| anyhow!("the kubeconfig {file} has no current context"))?;
            let is_taken = self.targets.iter().any(|other| other.name == context);
            let name = if is_taken { value } else { context };
            self.targets.push(target(name, context, files.clone()));
            self.repeated
                .extend(["--kubeconfig", file, "--context", context].map(str::to_owned));
        } else {
            let files = kubeconfigs.get(flags.kubeconfig.as_deref())?;
            // What is no context is read as a path, so that the report has it as a problem.
            let contexts = files.matching(value).unwrap_or_default();
            if contexts.is_empty() {
                self.paths.push(value.into());
            }
            for name in contexts {
                if !self.contexts.contains(&name) {
                    self.targets.push(target(&name, &name, files.clone()));
                    self.contexts.push(name);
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
