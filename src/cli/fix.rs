//! `kubectl drift fix`.

use super::{completion, connection, inputs, judging, load, sources, terminal};
use crate::fix::{DryRun, Settings};
use clap_complete::ArgValueCandidates;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  kubectl drift fix --context prod                   Show each patch, ask, apply
  kubectl drift fix --dry-run=server                 Only show, and have the cluster validate
  kubectl drift fix -f ./install-dir --in-place      Edit manifests
  kubectl drift fix must-gather.tar.gz --emit fixes  Write a script for someone else to run
  kubectl drift fix --rule cpms/template-drift --strategy hold-rollout --yes";

/// Show each patch, ask, then apply it to a cluster or to files, or write it as a script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Change plain YAML and JSON files, and install directories
    #[arg(long, conflicts_with = "emit")]
    in_place: bool,
    /// Change nothing, but write patch files, apply.sh and undo.sh
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    emit: Option<PathBuf>,
    /// Only show, and ask nothing
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "client")]
    dry_run: Option<DryRun>,
    /// Use this fix, not the default. It may repeat; findings with none of them are left alone
    #[arg(long, value_name = "NAME", value_delimiter = ',', add = ArgValueCandidates::new(completion::strategies))]
    strategy: Vec<String>,
    /// Accept without asking. For a cluster or a dump, a fix that assumes intent also needs --strategy
    #[arg(short, long)]
    yes: bool,
    /// Let --yes take fixes that can replace machines, or that overwrite a known edit
    #[arg(long)]
    allow_disruptive: bool,
    #[command(flatten)]
    inputs: inputs::Either,
    #[command(flatten)]
    gate: judging::Gate,
    #[command(flatten)]
    connection: connection::Flags,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<u8> {
        self.strategy
            .iter()
            .try_for_each(|name| crate::audit::check_strategy(name))
            .map_err(|why| anyhow::anyhow!(why))?;
        let options = self.gate.options(self.inputs.batch())?;
        let sources =
            sources::resolve(&self.inputs.paths, &self.inputs.migration, &self.connection)?;
        anyhow::ensure!(
            !self.in_place || !sources.paths.is_empty(),
            "--in-place changes files, so it needs -f PATH. In an install directory, add: -f ."
        );
        let (world, sessions) = load::load(
            &sources,
            &self.connection,
            &self.inputs.azure,
            &options.kinds(),
            &options.kinds_in_files(),
        )
        .await;
        world
            .notes
            .iter()
            .for_each(|note| terminal::complain("note", note));
        let settings = Settings {
            strategies: self.strategy,
            yes: self.yes,
            allow_disruptive: self.allow_disruptive,
            dry_run: self.dry_run.unwrap_or_default(),
            in_place: self.in_place,
            emit: self.emit,
            width: terminal::width(),
        };
        crate::fix::run(
            &world,
            &options,
            &settings,
            &sessions,
            &mut anstream::stdout(),
        )
        .await
    }
}
