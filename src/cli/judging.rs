//! The flags that choose rules, gate the result and shape the report, and the run that `audit` and `preflight` share.

use super::sources::Sources;
use super::{completion, connection, inputs, load, terminal};
use crate::audit::{Earlier, Options, Selection, audit};
use crate::families::{Batch, Verdict};
use crate::model::Severity;
use crate::report::{Form, Format, Report};
use crate::source::text::decode;
use crate::store::file::{self, Access};
use anyhow::{Context, anyhow, bail};
use clap::ValueEnum;
use clap_complete::{ArgValueCandidates, ArgValueCompleter};
use std::io::{self, Write};
use std::path::PathBuf;

/// The columns of a text report that goes to a file.
const FILE_WIDTH: usize = 80;

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Info,
    Never,
}

/// The flags that choose the rules, and what fails the run.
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

/// Reads an earlier JSON report.
fn read_earlier(path: &std::path::Path) -> anyhow::Result<Earlier> {
    let text = decode::to_text(&std::fs::read(path)?)?;
    Ok(crate::store::baseline::parse(&text)?)
}

impl Gate {
    pub fn options(&self, batch: Option<Batch>) -> anyhow::Result<Options> {
        let selection = Selection::new(batch.is_some(), &self.rule, &self.skip);
        self.options_with(selection.map_err(|why| anyhow!(why))?, batch)
    }

    pub fn options_for_diff(&self) -> anyhow::Result<Options> {
        let selection = Selection::for_diff(&self.rule, &self.skip);
        self.options_with(selection.map_err(|why| anyhow!(why))?, None)
    }

    fn options_with(&self, selection: Selection, batch: Option<Batch>) -> anyhow::Result<Options> {
        let baseline = self.baseline.as_ref().map(|path| {
            read_earlier(path)
                .with_context(|| format!("the baseline {} cannot be used", path.display()))
        });
        Ok(Options {
            selection,
            batch,
            baseline: baseline.transpose()?.unwrap_or_default().into(),
            since: None,
            fail_on: match self.fail_on {
                FailOn::Error => Some(Severity::Error),
                FailOn::Warning => Some(Severity::Warning),
                FailOn::Info => Some(Severity::Info),
                FailOn::Never => None,
            },
            strict: self.strict,
            allow_empty: self.allow_empty,
            wants_overviews: false,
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

/// The flag that names the last run's report.
#[derive(clap::Args)]
#[command(next_help_heading = "Rules and exit status")]
pub struct Since {
    /// Fail only on what is new or changed since this JSON report. If it is missing, all is new
    #[arg(long, value_name = "REPORT.json")]
    since: Option<PathBuf>,
}

impl Since {
    pub fn added_to(&self, options: Options) -> anyhow::Result<Options> {
        let Some(path) = &self.since else {
            return Ok(options);
        };
        let earlier = if matches!(path.try_exists(), Ok(false)) {
            Earlier::default()
        } else {
            read_earlier(path)
                .with_context(|| format!("--since: {} cannot be used", path.display()))?
        };
        Ok(Options {
            since: Some(earlier.into()),
            ..options
        })
    }
}

/// The flags that shape the reports.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// The format on standard output
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Also write a report to a file. It may repeat
    #[arg(long, value_name = "FORMAT=FILE", value_parser = report_file, add = ArgValueCompleter::new(completion::report_formats))]
    report: Vec<(Format, PathBuf)>,
    /// Leave out the tables of what was compared
    #[arg(short, long)]
    quiet: bool,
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
        azure: &inputs::Azure,
        options: &Options,
        verdicts: &[Verdict],
    ) -> anyhow::Result<u8> {
        let options = &self.added_to(options.clone());
        if options.batch.is_none() {
            self.refuse_names()?;
        }
        let (world, _) = load::load(
            sources,
            flags,
            azure,
            &options.kinds(),
            &options.kinds_in_files(),
        )
        .await;
        let audit = audit(&world, options);
        let report = Report {
            world: &world,
            audit: &audit,
            options,
            invocation: &sources.invocation,
            verdicts,
            status: audit.exit_status(options),
        };
        let status = self.deliver(sources, &report, |form, out| report.write(form, out));
        // Freeing every object one by one would only delay the exit.
        std::mem::forget(world);
        status
    }

    /// The options, with what these reports need of an audit.
    pub fn added_to(&self, options: Options) -> Options {
        Options {
            wants_overviews: self.formats().any(Format::is_for_people),
            ..options
        }
    }

    fn formats(&self) -> impl Iterator<Item = Format> {
        let in_files = self.report.iter().map(|(format, _)| *format);
        in_files.chain([self.output])
    }

    pub fn refuse_names(&self) -> anyhow::Result<()> {
        if self.formats().any(|format| format == Format::Name) {
            bail!("the format `name` lists shoots, so only `preflight` has it");
        }
        Ok(())
    }

    /// Writes each report that was asked for, and returns the exit status.
    pub fn deliver(
        &self,
        sources: &Sources,
        report: &Report,
        write: impl Fn(Form, &mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<u8> {
        for (_, path) in &self.report {
            super::protect::check_output(path, sources, report.world)?;
        }
        for note in &report.audit.notes {
            terminal::complain("note", note);
        }
        if self.output != Format::Text || terminal::is_output_put_aside() {
            for problem in report.problem_lines() {
                terminal::complain("problem", &problem);
            }
        }
        let mut status = report.status;
        let form = |format, width| Form {
            format,
            width,
            is_quiet: self.quiet,
        };
        for (format, path) in &self.report {
            let fill = |out: &mut dyn Write| {
                if *format != Format::Text {
                    return write(form(*format, FILE_WIDTH), out);
                }
                let mut coloured = Vec::new();
                write(form(*format, FILE_WIDTH), &mut coloured)?;
                out.write_all(&anstream::adapter::strip_bytes(&coloured).into_vec())
            };
            if let Err(error) = file::write(path, Access::Shared, fill) {
                terminal::complain("error", &format!("the report {error}"));
                status = 2;
            }
        }
        terminal::stream(|out| write(form(self.output, terminal::width()), out))?;
        Ok(status)
    }
}
