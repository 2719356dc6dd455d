//! `kubectl drift diff`.

use super::inputs::{self, Exclude};
use super::sources::Sources;
use super::{completion, connection, judging, load, sides};
use crate::change::diff::{self, Side};
use crate::families::common::kubernetes::SECRET;
use crate::model::{Both, Kinds};
use crate::report::{self, Report};
use crate::source::live::Sessions;
use anyhow::bail;
use clap_complete::ArgValueCompleter;

const EXAMPLES: &str = "\
Each side is a path that `audit` reads, a context, or kubeconfig:PATH.

Examples:
  kubectl drift diff monday.tar.gz friday.tar.gz
  kubectl drift diff monday.tar.gz                 Against the current context
  kubectl drift diff before.tar.gz --new garden --new new-seed
  kubectl drift diff old.yaml new.yaml --exit-code

Exit status:
  0  no new finding, and all input was read
  1  a new or altered finding at or above --fail-on; with --exit-code, any change
  2  wrong usage, different clusters, or input that could not be read";

/// Tell what changed between two states, who changed it, and which machines came or went
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The earlier state
    #[arg(id = "first", value_name = "OLD", add = ArgValueCompleter::new(completion::context_or_path))]
    first: Option<String>,
    /// The later state [default: the current context]
    #[arg(id = "second", value_name = "NEW", add = ArgValueCompleter::new(completion::context_or_path))]
    second: Option<String>,
    /// A part of the earlier state. It may repeat, and a path may have a LABEL=
    #[arg(long, value_name = "X", help_heading = "Input", add = ArgValueCompleter::new(completion::context_or_path))]
    old: Vec<String>,
    /// A part of the later state, likewise
    #[arg(long, value_name = "X", help_heading = "Input", add = ArgValueCompleter::new(completion::context_or_path))]
    new: Vec<String>,
    #[command(flatten)]
    exclude: Exclude,
    #[command(flatten)]
    azure: inputs::Azure,
    /// Exit with 1 if anything changed
    #[arg(long, help_heading = "Rules and exit status")]
    exit_code: bool,
    #[command(flatten)]
    gate: judging::Gate,
    #[command(flatten)]
    output: judging::Output,
    #[command(flatten)]
    connection: connection::Flags,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<u8> {
        self.output.refuse_names()?;
        let options = self.output.added_to(self.gate.options_for_diff()?);
        let sources = sides::resolve(self.parts()?, &self.exclude, &self.connection)?;
        let kinds = load::all_kinds(&options);
        // Azure answers only for today.
        let (mut old, old_sessions) = self
            .read(&sources.old, &inputs::Azure::default(), &kinds)
            .await;
        let (mut new, new_sessions) = self.read(&sources.new, &self.azure, &kinds).await;
        if kinds.contains(&SECRET)
            && !(sources.old.targets.is_empty() && sources.new.targets.is_empty())
        {
            let places = diff::second_round(Both {
                old: &old,
                new: &new,
            });
            let so = "moved shoots are not checked for new secrets";
            old_sessions
                .add_secrets(&mut old.world, places.old, so)
                .await;
            new_sessions
                .add_secrets(&mut new.world, places.new, so)
                .await;
        }
        // No report may replace an input of either side.
        let Both {
            old: earlier,
            new: mut all,
        } = sources;
        all.paths.extend(earlier.paths);
        all.targets.extend(earlier.targets);
        new.world.input_files.append(&mut old.world.input_files);

        let repeated = self
            .gate
            .repeated()
            .into_iter()
            .chain(self.azure.repeated());
        all.invocation.inputs.extend(repeated);

        let found = diff::diff(
            Both {
                old: &old,
                new: &new,
            },
            &options,
            self.exit_code,
        )?;
        let report = Report {
            world: &new.world,
            audit: &found.audit,
            options: &options,
            invocation: &all.invocation,
            verdicts: &[],
            status: found.exit_status(&options),
        };
        let status = self.output.deliver(&all, &report, |form, out| {
            report::diff::write(&found, &old.world, &report, form, out)
        });
        // Freeing every object one by one would only delay the exit.
        std::mem::forget((old, new));
        status
    }

    /// A lone argument is the side that no flag names.
    fn parts(&self) -> anyhow::Result<Both<Vec<String>>> {
        let (mut old, mut new) = (self.old.clone(), self.new.clone());
        match (self.first.clone(), self.second.clone()) {
            (Some(only), None) if !old.is_empty() && !new.is_empty() => {
                bail!("say which side {only} belongs to, with --old or --new")
            }
            (Some(only), None) if !old.is_empty() => new.push(only),
            (first, second) => {
                old.extend(first);
                new.extend(second);
            }
        }
        if old.is_empty() {
            bail!("name the earlier state: kubectl drift diff OLD [NEW]");
        }
        Ok(Both { old, new })
    }

    async fn read(
        &self,
        sources: &Sources,
        azure: &inputs::Azure,
        kinds: &Kinds,
    ) -> (Side, Sessions) {
        let (mut world, sessions) =
            load::load(sources, &self.connection, azure, kinds, kinds).await;
        world.notes.extend(sides::unknown_names(sources));
        let labels = sources.paths.iter().filter_map(|input| input.label.clone());
        let labels = labels.collect();
        (Side { world, labels }, sessions)
    }
}
