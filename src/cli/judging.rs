//! The flags that choose rules, gate the result and shape the report, and the run that `audit` and `preflight` share.

use super::inputs::Sources;
use super::{completion, connection, load, terminal};
use crate::audit::{Options, Selection, audit};
use crate::families::Batch;
use crate::families::Verdict;
use crate::model::Severity;
use crate::report::{Format, Report};
use crate::source::text::decode::Saved;
use crate::store::file::{self, Access};
use anyhow::{Context, anyhow, bail};
use clap::ValueEnum;
use clap_complete::{ArgValueCandidates, ArgValueCompleter};
use std::io::IsTerminal;
use std::path::PathBuf;

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Info,
    Never,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules and exit status")]
pub struct Gate {
    /// Run only this rule or family. It may repeat
    #[arg(long, value_name = "ID-OR-FAMILY", value_delimiter = ',', add = ArgValueCandidates::new(completion::rules))]
    rule: Vec<String>,
    /// Leave out this rule or family. It may repeat
    #[arg(long, value_name = "ID-OR-FAMILY", value_delimiter = ',', add = ArgValueCandidates::new(completion::rules))]
    skip: Vec<String>,
    /// The least severity that gives exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "warning")]
    fail_on: FailOn,
    /// Exit with 2 if a rule is skipped for want of evidence
    #[arg(long)]
    strict: bool,
    /// Exit with 0, not 2, if the paths hold nothing to audit
    #[arg(long)]
    allow_empty: bool,
    /// Accept the findings of this earlier JSON report. A migration accepts none
    #[arg(long, value_name = "REPORT.json")]
    baseline: Option<PathBuf>,
}

impl Gate {
    pub fn options(&self, batch: Option<Batch>) -> anyhow::Result<Options> {
        let read = |path: &PathBuf| {
            let saved = Saved::open(&std::fs::read(path)?).context("it is not text")?;
            crate::store::baseline::parse(&saved.text).map_err(|why| anyhow!(why))
        };
        let baseline = self
            .baseline
            .as_ref()
            .map(|path| {
                read(path)
                    .with_context(|| format!("the baseline {} cannot be used", path.display()))
            })
            .transpose()?;
        Ok(Options {
            selection: Selection::new(batch.is_some(), &self.rule, &self.skip)
                .map_err(|why| anyhow!(why))?,
            batch,
            baseline: baseline.unwrap_or_default().into(),
            fail_on: match self.fail_on {
                FailOn::Error => Some(Severity::Error),
                FailOn::Warning => Some(Severity::Warning),
                FailOn::Info => Some(Severity::Info),
                FailOn::Never => None,
            },
            focus: None,
            strict: self.strict,
            allow_empty: self.allow_empty,
        })
    }

    /// So that a printed `fix` command leaves accepted findings alone too.
    pub fn repeated(&self) -> Vec<String> {
        self.baseline
            .iter()
            .flat_map(|path| ["--baseline".to_owned(), path.display().to_string()])
            .collect()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// The format on standard output
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Also write a report to a file. It may repeat
    #[arg(long, value_name = "FORMAT=FILE", value_parser = report_file, add = ArgValueCompleter::new(completion::report_formats))]
    report: Vec<(Format, PathBuf)>,
}

fn report_file(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) = text
        .split_once('=')
        .filter(|(_, file)| !file.is_empty())
        .ok_or("give FORMAT=FILE, such as html=report.html")?;
    Ok((
        Format::from_str(format, true)
            .map_err(|_| format!("{format} is no format; see --output"))?,
        file.into(),
    ))
}

impl Output {
    pub async fn judge(
        &self,
        sources: &Sources,
        flags: &connection::Flags,
        azure: &load::Azure,
        options: &Options,
        verdicts: &[Verdict],
    ) -> anyhow::Result<u8> {
        if options.batch.is_none()
            && self
                .report
                .iter()
                .map(|(format, _)| format)
                .chain([&self.output])
                .any(|format| *format == Format::Name)
        {
            bail!("the format `name` lists shoots, so only `preflight` has it");
        }
        let (world, _) = load::load(
            sources,
            flags,
            azure,
            &options.kinds(),
            &options.kinds_in_files(),
        )
        .await;
        self.report
            .iter()
            .try_for_each(|(_, path)| sources.protect(&world, path))?;
        let audit = audit(&world, options);
        let mut status = audit.exit_status(options);
        let report = Report {
            world: &world,
            audit: &audit,
            options,
            invocation: &sources.invocation,
            verdicts,
            status,
        };
        audit
            .notes
            .iter()
            .for_each(|note| terminal::complain("note", note));
        if self.output != Format::Text
            || !(std::io::stdout().is_terminal() && std::io::stderr().is_terminal())
        {
            report
                .problem_lines()
                .iter()
                .for_each(|problem| terminal::complain("problem", problem));
        }
        for (format, path) in &self.report {
            let text = report.render(*format, 80)?;
            let text = anstream::adapter::strip_str(&text);
            if let Err(error) = file::write(path, Access::Shared, |out| write!(out, "{text}")) {
                terminal::complain("error", &format!("the report {error}"));
                status = 2;
            }
        }
        terminal::print(&report.render(self.output, terminal::width())?)?;
        // Freeing every object one by one would only delay the exit.
        std::mem::forget(world);
        Ok(status)
    }
}
