use super::{connection, inputs, judging, load};
use crate::audit::{Earlier, Options};
use anyhow::Context;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  kubectl drift audit                          The current context
  kubectl drift audit --context 'prod-*'       A fleet
  kubectl drift audit case-0412.zip            A dump, as it came
  kubectl drift audit -f ./install-dir         Manifests, before `create cluster`
  az vmss list | kubectl drift audit -f - --context mgmt
  kubectl drift audit -f manifests --baseline known.json --report sarif=drift.sarif";

/// Run every rule that applies, on a live cluster or on files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    paths: inputs::Paths,
    #[command(flatten)]
    azure: load::Azure,
    #[command(flatten)]
    gate: judging::Gate,
    /// Fail only on what is new or changed since this JSON report. If it is missing, all is new
    #[arg(
        long,
        value_name = "REPORT.json",
        help_heading = "Rules and exit status"
    )]
    since: Option<PathBuf>,
    #[command(flatten)]
    output: judging::Output,
    #[command(flatten)]
    connection: connection::Flags,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<u8> {
        let since = self.since.as_deref().map(last_run).transpose()?;
        let options = Options {
            since,
            ..self.gate.options(None)?
        };
        let mut sources = inputs::resolve(&self.paths, &inputs::Move::default(), &self.connection)?;
        sources.invocation.inputs.extend(
            self.gate
                .repeated()
                .into_iter()
                .chain(self.azure.repeated()),
        );
        self.output
            .judge(&sources, &self.connection, &self.azure, &options, &[])
            .await
    }
}

fn last_run(path: &Path) -> anyhow::Result<Arc<Earlier>> {
    if matches!(path.try_exists(), Ok(false)) {
        return Ok(Arc::default());
    }
    let earlier = judging::read_earlier(path);
    Ok(earlier
        .with_context(|| format!("--since: {} cannot be used", path.display()))?
        .into())
}
