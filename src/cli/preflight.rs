//! `kubectl drift preflight`.

use super::{connection, inputs, judging, sources};
use crate::families::Verdict;

const EXAMPLES: &str = "\
Examples:
  kubectl drift preflight --garden garden --source-seed old --destination-seed new --to new
  kubectl drift preflight --garden kubeconfig:<(gardenctl kubeconfig --raw --garden live) \\
      --source-seed ./old-seed-export --to new --shoot garden-shop/storefront
  kubectl drift preflight --garden garden --source-seed old --to new -o name --verdict go

A shoot is no-go with an error, unknown if a rule was skipped (exit status 2), and otherwise go.
A no-go fails the run even if the report of --since has it.";

/// Go or no-go for a Gardener control plane migration, shoot by shoot
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    migration: inputs::Move,
    #[command(flatten)]
    paths: inputs::Paths,
    #[command(flatten)]
    gate: judging::Gate,
    #[command(flatten)]
    since: judging::Since,
    #[command(flatten)]
    output: judging::Output,
    /// List only the shoots with this verdict. It may repeat
    #[arg(long, value_delimiter = ',', help_heading = "Output")]
    verdict: Vec<Verdict>,
    #[command(flatten)]
    connection: connection::Flags,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<u8> {
        let options = self.gate.options(Some(self.migration.batch()))?;
        let options = self.since.added_to(options)?;
        let sources = sources::resolve(&self.paths, &self.migration, &self.connection)?;
        anyhow::ensure!(
            !sources.is_bare,
            "name at least one of --garden, --source-seed and --destination-seed"
        );
        self.output
            .judge(
                &sources,
                &self.connection,
                &inputs::Azure::default(),
                &options,
                &self.verdict,
            )
            .await
    }
}
