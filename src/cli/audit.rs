//! `kubectl drift audit`.

use super::{connection, inputs, judging, sources};

const EXAMPLES: &str = "\
Examples:
  kubectl drift audit                          The current context
  kubectl drift audit --context 'prod-*'       A fleet
  kubectl drift audit case-0412.zip            A dump, as it came
  kubectl drift audit -f ./install-dir         Manifests, before `create cluster`
  az vmss list | kubectl drift audit -f - --context mgmt
  kubectl drift audit -f manifests --baseline known.json --report sarif=drift.sarif
  kubectl drift audit --all-contexts --since last.json --report json=last.json";

/// Run every rule that applies, on a live cluster or on files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    paths: inputs::Paths,
    #[command(flatten)]
    azure: inputs::Azure,
    #[command(flatten)]
    gate: judging::Gate,
    #[command(flatten)]
    since: judging::Since,
    #[command(flatten)]
    output: judging::Output,
    #[command(flatten)]
    connection: connection::Flags,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<u8> {
        let options = self.since.added_to(self.gate.options(None)?)?;
        let mut sources =
            sources::resolve(&self.paths, &inputs::Move::default(), &self.connection)?;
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
