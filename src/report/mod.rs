//! One file for each output format. Nothing here judges anything.

mod command;
pub mod explain;
pub mod groups;
mod html;
pub mod json;
mod junit;
mod markdown;
pub mod missing;
pub mod plan;
mod sarif;
mod summary;
pub mod text;

pub use command::Invocation;
pub use summary::{problem_line, tags};

use crate::audit::Audit;
use crate::families::Verdict;
use crate::model::World;
use crate::model::printable::{pretty, printable};
use crate::source::text::yaml::write as yaml;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// For scripts, and as a baseline
    Json,
    /// The JSON report as YAML
    Yaml,
    /// To paste into a ticket
    Markdown,
    /// One self-contained page
    Html,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// For a CI system's test view
    Junit,
    /// NAMESPACE/NAME of each shoot (preflight only)
    Name,
}

pub struct Report<'r> {
    pub world: &'r World,
    pub audit: &'r Audit,
    pub options: &'r crate::audit::Options,
    pub invocation: &'r Invocation,
    /// `--verdict`: the shoots to list.
    pub verdicts: &'r [Verdict],
    pub status: u8,
}

impl Report<'_> {
    /// Text comes with colour, which the stream that it is written to may strip.
    pub fn render(&self, format: Format, width: usize) -> anyhow::Result<String> {
        Ok(match format {
            Format::Text => text::render(self, width),
            Format::Json => pretty(&json::Document::of(self))?,
            Format::Yaml => yaml::to_string(&json::Document::of(self))?,
            Format::Markdown => markdown::render(self),
            Format::Html => html::render(self)?,
            Format::Sarif => pretty(&sarif::log(self))?,
            Format::Junit => junit::render(self)?,
            Format::Name => self
                .listed_shoots()
                .map(|shoot| format!("{}\n", printable(&shoot.title())))
                .collect(),
        })
    }

    fn listed_shoots(&self) -> impl Iterator<Item = &crate::families::ShootVerdict> {
        self.audit
            .shoots
            .iter()
            .flatten()
            .filter(|shoot| self.verdicts.is_empty() || self.verdicts.contains(&shoot.verdict))
    }
}
