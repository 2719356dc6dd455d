//! `kubectl drift collect`.

use super::{connection, inputs, load, sources, terminal};
use crate::audit::{Audit, Options, Selection, audit};
use crate::families::FAMILIES;
use crate::model::printable::{count, printable};
use crate::report::problem_line;
use crate::source::Extras;
use crate::store::dump;
use crate::store::file::{self, Access};
use anyhow::{anyhow, bail};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  kubectl drift collect --archive dump.tar.gz                    The current context
  kubectl drift collect --archive small.tar.gz must-gather.tar   Shrink a dump
  kubectl drift collect --archive move.tar.gz --garden garden --source-seed old
  kubectl drift collect --archive before.tar.gz --context garden --context old --secret-metadata

It holds no Secret data, container environment, Helm values or Terraform state. It does hold
names, labels, addresses and whole provider specs.";

/// Save the objects that the rules read, without secrets, as a dump that `audit` reads
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The .tar.gz to write
    #[arg(long, value_name = "FILE")]
    archive: PathBuf,
    /// Write the dump even if the paths hold nothing to audit
    #[arg(long)]
    allow_empty: bool,
    /// Also keep the names and labels of each shoot's persisted Secrets on a live seed, for `diff`
    #[arg(long)]
    secret_metadata: bool,
    #[command(flatten)]
    inputs: inputs::Either,
    #[command(flatten)]
    connection: connection::Flags,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<u8> {
        let mut sources =
            sources::resolve(&self.inputs.paths, &self.inputs.migration, &self.connection)?;
        sources.extras = Extras::history();
        let batch = self.inputs.batch();
        let options = Options {
            selection: Selection::new(batch.is_some(), &[], &[]).map_err(|why| anyhow!(why))?,
            batch,
            allow_empty: self.allow_empty,
            ..Options::default()
        };
        // Whoever gets the dump may run any rule on it.
        let kinds = crate::families::rules()
            .flat_map(|rule| rule.reads())
            .collect();
        let (mut world, sessions) = load::load(
            &sources,
            &self.connection,
            &self.inputs.azure,
            &kinds,
            &kinds,
        )
        .await;
        if self.secret_metadata {
            let families = FAMILIES.iter();
            let places = families.flat_map(|family| family.second_round_for_later(&world));
            let (places, so) = (
                places.collect(),
                "a diff of this dump cannot check a move for new secrets",
            );
            sessions.add_secrets(&mut world, places, so).await;
        }
        super::protect::check_output(&self.archive, &sources, &world)?;
        if let Some(install) = world
            .clusters
            .iter()
            .find(|cluster| cluster.install.is_some())
        {
            bail!(
                "{} is an install directory, which cannot be collected: its audit needs the installer's state file, and that holds private keys",
                install.name
            );
        }
        let Audit {
            notes, problems, ..
        } = audit(&world, &options);
        notes
            .iter()
            .for_each(|note| terminal::complain("note", note));
        problems
            .iter()
            .for_each(|problem| terminal::complain("problem", &problem_line(problem)));
        if !self.allow_empty
            && !world
                .clusters
                .iter()
                .any(|cluster| cluster.answered || cluster.has_subjects())
        {
            bail!(
                "there is nothing to collect, so {} was not written",
                self.archive.display()
            );
        }
        write(&world, &self.archive)?;
        let objects = count(world.stored_objects().count(), "object");
        terminal::print(&format!(
            "Wrote {}: {objects} from {}.\n",
            printable(&self.archive.to_string_lossy()),
            count(world.clusters.len(), "cluster")
        ))?;
        Ok(if problems.is_empty() { 0 } else { 2 })
    }
}

fn write(world: &crate::model::World, path: &Path) -> anyhow::Result<()> {
    let is_file = path != Path::new("-") && (!path.exists() || path.is_file());
    anyhow::ensure!(
        is_file,
        "{} cannot be written: name a regular file",
        path.display()
    );
    let fill =
        |out: &mut dyn std::io::Write| dump::write(world, out).map_err(std::io::Error::other);
    Ok(file::write(path, Access::Private, fill)?)
}
