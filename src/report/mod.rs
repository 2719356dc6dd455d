//! One file for each output format. Nothing here judges anything.

mod answer;
mod command;
pub mod diff;
mod digest;
pub mod explain;
mod gaps;
pub mod groups;
mod html;
pub mod json;
mod junit;
mod markdown;
mod message;
pub mod missing;
pub mod plan;
mod prometheus;
mod remarks;
mod sarif;
mod stream;
mod summary;
mod telling;
pub mod text;
mod words;

pub use command::Invocation;
pub use summary::{problem_line, tags};

use crate::audit::Audit;
use crate::families::Verdict;
use crate::model::World;
use crate::model::printable::printable;
use std::io::{self, Write};

/// What `-o` and `--report` take.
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
    /// Gauges in the text exposition format
    Prometheus,
    /// NAMESPACE/NAME of each shoot (preflight only)
    Name,
}

/// How one report is to look.
#[derive(Clone, Copy)]
pub struct Form {
    pub format: Format,
    /// The columns that text may fill.
    pub width: usize,
    /// Leave out the tables of what was compared.
    pub is_quiet: bool,
}

/// A result, with all that it takes to word it.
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
    pub fn write(&self, form: Form, out: &mut dyn Write) -> io::Result<()> {
        let text = match form.format {
            Format::Json => return stream::write_json(out, &json::Document::of(self)),
            Format::Yaml => return json::Document::of(self).write_yaml(out),
            Format::Sarif => return sarif::write(self, out),
            Format::Text => text::render(self, form),
            Format::Markdown => markdown::render(self, form),
            Format::Html => html::render(self, form.is_quiet).map_err(io::Error::other)?,
            Format::Junit => junit::render(self).map_err(io::Error::other)?,
            Format::Prometheus => prometheus::of_audit(self).finish(),
            Format::Name => self
                .listed_shoots()
                .map(|shoot| format!("{}\n", printable(&shoot.title())))
                .collect(),
        };
        out.write_all(text.as_bytes())
    }

    fn listed_shoots(&self) -> impl Iterator<Item = &crate::families::ShootVerdict> {
        self.audit
            .shoots
            .iter()
            .flatten()
            .filter(|shoot| self.verdicts.is_empty() || self.verdicts.contains(&shoot.verdict))
    }
}
