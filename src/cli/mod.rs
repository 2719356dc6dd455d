//! The command line. Flags are resolved here, once, and each command has a file.

mod audit;
mod collect;
mod completion;
mod connection;
mod diff;
mod explain;
mod fix;
mod generate;
mod inputs;
mod judging;
mod load;
mod plan;
mod preflight;
mod protect;
mod sides;
mod sources;
mod terminal;
mod undo;

pub use terminal::complain;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  kubectl drift plan -f change.yaml         What a change will do to machines
  kubectl drift audit                       Audit the current context
  kubectl drift must-gather.tar.gz          Audit a dump as it came
  kubectl drift diff old.tar.gz new.tar.gz  What changed, and who changed it
  kubectl drift fix                         Show each patch, ask, apply
  kubectl drift explain cpms/template-drift

Exit status:
  0  nothing found, and all input was read
  1  a finding at or above --fail-on
  2  wrong usage, nothing to audit, or input that could not be read";

/// Finds the differences that make Kubernetes controllers replace or destroy things, and offers the safe patch
#[derive(Parser)]
#[command(name = "kubectl-drift", bin_name = "kubectl drift", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        display_order = 900
    )]
    color: clap::ColorChoice,
    /// Above 0, show each request to a cluster on standard error, with no credential
    #[arg(
        short = 'v',
        long = "v",
        global = true,
        value_name = "N",
        default_value = "0",
        hide_default_value = true,
        display_order = 901
    )]
    verbosity: u32,
}

#[derive(Subcommand)]
enum Command {
    Plan(plan::Args),
    Audit(audit::Args),
    Diff(diff::Args),
    Preflight(preflight::Args),
    Fix(fix::Args),
    Explain(explain::Args),
    Collect(collect::Args),
    Completion(completion::Args),
    /// Print the version
    Version,
    #[command(hide = true)]
    Generate(generate::Args),
    #[command(hide = true)]
    Undo(undo::Args),
}

/// Returns the exit status.
pub fn run() -> anyhow::Result<u8> {
    if completion::answer(Cli::command)? {
        return Ok(0);
    }
    let cli = Cli::parse_from(with_command(std::env::args_os().collect()));
    terminal::choose_colour(cli.color);
    crate::source::live::show_requests(cli.verbosity > 0);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let status = match cli.command {
        Command::Plan(args) => runtime.block_on(args.run()),
        Command::Audit(args) => runtime.block_on(args.run()),
        Command::Diff(args) => runtime.block_on(args.run()),
        Command::Preflight(args) => runtime.block_on(args.run()),
        Command::Fix(args) => runtime.block_on(args.run()),
        Command::Collect(args) => runtime.block_on(args.run()),
        Command::Explain(args) => args.run(),
        Command::Completion(args) => args.run(),
        Command::Version => print_version(),
        Command::Generate(args) => args.run(),
        Command::Undo(args) => args.run(),
    };
    // A name look-up that never ends must not keep the program from ending.
    runtime.shutdown_background();
    status
}

fn print_version() -> anyhow::Result<u8> {
    terminal::print(&Cli::command().render_version())?;
    Ok(0)
}

/// A path with no command means an audit. A word that may be a mistyped command is left to clap.
fn with_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Err(error) = Cli::try_parse_from(&arguments) else {
        return arguments;
    };
    let cli = Cli::command();
    let is_path = |word: &OsString| {
        let text = word.to_string_lossy();
        let looks_like_one = !text.starts_with('-') && text.contains(['.', '/', '\\']);
        word == "-" || looks_like_one || Path::new(word).exists()
    };
    let words = arguments.get(1..).unwrap_or_default();
    let lacks_command = matches!(
        error.kind(),
        ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument
    ) && !words.iter().any(|word| cli.find_subcommand(word).is_some());
    let starts_with_word = words
        .first()
        .is_some_and(|first| !is_path(first) && !first.to_string_lossy().starts_with('-'));
    if lacks_command && !starts_with_word && words.iter().any(is_path) {
        arguments.insert(1, "audit".into());
    }
    arguments
}
