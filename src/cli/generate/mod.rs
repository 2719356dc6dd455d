mod rbac;

use super::terminal;
use crate::audit::{Options, Selection};
use crate::model::printable::pretty;
use crate::report::{diff, explain, json, plan};

/// Print a file of the repository that is made from the source
#[derive(clap::Args)]
pub struct Args {
    what: What,
}

#[derive(Clone, clap::ValueEnum)]
enum What {
    Rules,
    Schema,
    PlanSchema,
    DiffSchema,
    Role,
    SecretsRole,
}

impl Args {
    pub fn run(self) -> anyhow::Result<u8> {
        let selection = Selection::new(false, &[], &[]).map_err(|why| anyhow::anyhow!(why))?;
        terminal::print(&match self.what {
            What::Rules => explain::manual(),
            What::Schema => pretty(&json::schema())?,
            What::PlanSchema => pretty(&plan::json::schema())?,
            What::DiffSchema => pretty(&diff::json::schema())?,
            What::Role => rbac::reader(
                &Options {
                    selection,
                    ..Options::default()
                }
                .kinds(),
            )?,
            What::SecretsRole => rbac::secret_reader()?,
        })?;
        Ok(0)
    }
}
