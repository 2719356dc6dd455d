//! `kubectl drift explain`.

use super::{completion, terminal};
use crate::audit::Selection;
use crate::report::explain;
use clap_complete::ArgValueCandidates;

const EXAMPLES: &str = "\
Examples:
  kubectl drift explain                        List the rules
  kubectl drift explain capz                   List one family
  kubectl drift explain template-drift         One rule in full, by its id or the end of it";

/// List the rules, or tell one rule's cause, consequence and remedy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule's id, the end of one, or a family
    #[arg(add = ArgValueCandidates::new(completion::rules))]
    rule: Option<String>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<u8> {
        let rules = self
            .rule
            .as_deref()
            .map_or_else(
                || Ok(crate::families::rules().collect()),
                Selection::ending_in,
            )
            .map_err(|why| anyhow::anyhow!(why))?;
        terminal::print(&match rules[..] {
            [rule] => explain::one(rule, terminal::width()),
            _ => explain::list(&rules, terminal::width()),
        })?;
        Ok(0)
    }
}
