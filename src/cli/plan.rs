//! `kubectl drift plan`.

use super::{connection, inputs, judging, load, sources};
use crate::change::{self, Operation, Operations, Request};
use crate::compare::merge::server_side::{Applier, KUBECTL};
use crate::families::catalog;
use crate::model::{Action, Problem, World};
use crate::report::{self, Report};
use crate::source::{Extras, Input, manifests};
use anyhow::bail;
use clap_complete::{ArgValueCandidates, CompletionCandidate};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

const CLUSTERS_AT_ONCE: usize = 8;

const EXAMPLES: &str = "\
Examples:
  kubectl drift plan -f cpms.yaml                  Against the current context
  kubectl drift plan -k overlays/prod --against dump.tar.gz -o markdown
  kubectl drift plan --patch 'machineset/worker-a={\"spec\":{\"replicas\":2}}'
  kubectl drift plan --delete machine/prod-master-1
  kubectl drift plan                               What is already due

Exit status:
  0  nothing is replaced or deleted, but for what was due or is accepted
  1  a replacement, a deletion, a refusal, or a finding at or above --fail-on
  2  an unknown effect, wrong usage, or input that could not be read";

/// Tell what the controllers will do to machines if a change is made. It changes nothing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    change: ChangeFlags,
    /// The state: files or a dump, as for `audit`. It may repeat [default: the current context]
    #[arg(long, value_name = "[LABEL=]PATH", help_heading = "Input")]
    against: Vec<PathBuf>,
    #[command(flatten)]
    exclude: inputs::Exclude,
    #[command(flatten)]
    azure: inputs::Azure,
    /// This action is meant, and does not fail the run. It may repeat
    #[arg(
        long,
        value_name = "ACTION",
        value_delimiter = ',',
        help_heading = "Rules and exit status"
    )]
    accept: Vec<Action>,
    #[command(flatten)]
    gate: judging::Gate,
    #[command(flatten)]
    output: judging::Output,
    #[command(flatten)]
    connection: connection::Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The change")]
struct ChangeFlags {
    /// Manifests, as for `kubectl apply`; - is standard input. It may repeat
    #[arg(short = 'f', long = "filename", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Render this Kustomization with `kubectl kustomize`, and apply the result. It may repeat
    #[arg(short = 'k', long = "kustomize", value_name = "DIR")]
    kustomizations: Vec<PathBuf>,
    /// A map is a merge patch, a list is RFC 6902, and @FILE reads either. It may repeat
    #[arg(long, value_name = "KIND/NAME=PATCH", add = ArgValueCandidates::new(kinds))]
    patch: Vec<String>,
    /// As for `kubectl delete`. It may repeat
    #[arg(long, value_name = "KIND/NAME", add = ArgValueCandidates::new(kinds))]
    delete: Vec<String>,
    /// Apply the manifests as `kubectl apply --server-side` does
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_name = "BOOL", hide_possible_values = true)]
    server_side: Option<bool>,
    /// With --server-side, take over the fields that other managers own
    #[arg(long, requires = "server_side")]
    force_conflicts: bool,
    /// With --server-side, the manager that applies
    #[arg(long, value_name = "NAME", default_value = KUBECTL)]
    field_manager: String,
    /// Directories are always read recursively
    #[arg(short = 'R', long, hide = true)]
    recursive: bool,
}

/// A change as it was read.
struct ReadChange {
    operations: Result<Vec<Operation>, Vec<Problem>>,
    files: Vec<PathBuf>,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<u8> {
        self.output.refuse_names()?;
        let options = self.gate.options(None)?;
        let from_standard_input = self.against.iter().map(|path| Input::parse(path).path);
        if self.change.standard_inputs() + from_standard_input.filter(|path| path == "-").count()
            > 1
        {
            bail!("standard input can be read only once");
        }
        let ReadChange { operations, files } = self.change.read(&self.exclude)?;
        let paths = inputs::Paths::of(self.against, self.exclude);
        let mut sources = sources::resolve(&paths, &inputs::Move::default(), &self.connection)?;
        let plan = match operations {
            Err(problems) => change::unplanned(World::default(), problems),
            Ok(operations) => {
                let named = operations.iter().map(|step| (&step.kind, &*step.name));
                sources.extras = Extras::originals(named);
                let kinds = load::all_kinds(&options);
                let (world, sessions) =
                    load::load(&sources, &self.connection, &self.azure, &kinds, &kinds).await;
                let request = Request {
                    operations,
                    applier: self.change.applier(),
                    namespace: sources.scope.clone(),
                    accepted: self.accept,
                };
                let side_by_side = self
                    .connection
                    .parallel
                    .map_or(CLUSTERS_AT_ONCE, NonZeroUsize::get);
                change::plan(world, &sessions, side_by_side, &request, &options).await?
            }
        };
        sources.paths.extend(files.into_iter().map(plain_input));
        let report = Report {
            world: &plan.world,
            audit: &plan.audit,
            options: &options,
            invocation: &sources.invocation,
            verdicts: &[],
            status: plan.exit_status(&options),
        };
        let status = self.output.deliver(&sources, &report, |form, out| {
            report::plan::write(&plan, &report, form, out)
        });
        // Freeing every object one by one would only delay the exit.
        std::mem::forget(plan);
        status
    }
}

impl ChangeFlags {
    fn applier(&self) -> Option<Applier> {
        (self.server_side == Some(true)).then(|| Applier {
            manager: self.field_manager.clone(),
            forces_conflicts: self.force_conflicts,
            takes_over: true,
        })
    }

    fn standard_inputs(&self) -> usize {
        let files = self.files.iter().filter(|path| *path == "-");
        let patches = self.patch.iter().filter(|patch| patch.ends_with("=@-"));
        files.count() + patches.count()
    }

    fn read(&self, exclude: &inputs::Exclude) -> anyhow::Result<ReadChange> {
        let rendered = self.kustomizations.iter().map(|folder| Input {
            is_kustomization: true,
            ..plain_input(folder.clone())
        });
        let mut inputs: Vec<Input> = self
            .files
            .iter()
            .cloned()
            .map(plain_input)
            .chain(rendered)
            .collect();
        exclude.apply(&mut inputs)?;
        let mut read = manifests::read(&inputs);
        let mut operations = Operations::default();
        operations.problems = read.problems;
        for document in read.documents {
            operations.add_document(document);
        }
        for argument in &self.patch {
            // The argument is not quoted back, since a patch may hold a secret.
            let Some((target, text)) = argument.split_once('=') else {
                bail!("--patch takes KIND/NAME=PATCH, or KIND/NAME=@FILE");
            };
            let (kind, name) = kind_and_name("--patch", target)?;
            let Some(file) = text.strip_prefix('@') else {
                operations.add_patch(kind, name, text, None);
                continue;
            };
            read.files.push(file.into());
            match manifests::read_text(Path::new(file)) {
                Ok(text) => operations.add_patch(kind, name, &text, Some(file)),
                Err(error) => operations.problems.push(Problem::in_file(
                    file,
                    None,
                    format!("cannot be read: {error}"),
                )),
            }
        }
        for target in &self.delete {
            let (kind, name) = kind_and_name("--delete", target)?;
            operations.add_deletion(kind, name);
        }
        Ok(ReadChange {
            operations: operations.finish(),
            files: read.files,
        })
    }
}

fn plain_input(path: PathBuf) -> Input {
    Input {
        path,
        ..Input::default()
    }
}

fn kind_and_name<'t>(flag: &str, target: &'t str) -> anyhow::Result<(&'t str, &'t str)> {
    let is_word = |word: &str| !word.is_empty() && !word.contains(['/', '{', ' ']);
    match target.split_once('/') {
        Some((kind, name)) if is_word(kind) && is_word(name) => Ok((kind, name)),
        _ => bail!("{flag} names its object as KIND/NAME, such as machineset/worker-a"),
    }
}

fn kinds() -> Vec<CompletionCandidate> {
    let kinds = catalog::kinds()
        .iter()
        .filter(|kind| !kind.info().is_external);
    let words = kinds.map(|kind| format!("{}/", kind.name().to_lowercase()));
    let words = std::collections::BTreeSet::from_iter(words);
    words.into_iter().map(CompletionCandidate::new).collect()
}
