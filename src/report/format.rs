//! The formats of a report.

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

impl Format {
    /// Whether it says in words what was compared, and how far a rollout has come.
    pub fn is_for_people(self) -> bool {
        matches!(self, Format::Text | Format::Markdown | Format::Html)
    }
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
