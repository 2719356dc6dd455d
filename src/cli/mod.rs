//! The command line. Flags are resolved here, once, and each command has a file.

mod audit;
mod collect;
mod completion;
mod connection;
mod explain;
mod fix;
mod generate;
mod inputs;
mod judging;
mod load;
mod plan;
mod preflight;
mod protect;
mod terminal;
mod undo;

pub use terminal::complain;

use clap::{CommandFactory, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  kubectl drift plan -f change.yaml         What a change will do to machines
  kubectl drift audit                       Audit the current context
  kubectl drift audit must-gather.tar.gz    Audit a dump as it came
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
    Preflight(preflight::Args),
    Fix(fix::Args),
    Explain(explain::Args),
    Collect(collect::Args),
    Completion(completion::Args),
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
    let cli = Cli::parse();
    terminal::choose_colour(cli.color);
    crate::source::live::show_requests(cli.verbosity > 0);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let status = match cli.command {
        Command::Plan(args) => runtime.block_on(args.run()),
        Command::Audit(args) => runtime.block_on(args.run()),
        Command::Preflight(args) => runtime.block_on(args.run()),
        Command::Fix(args) => runtime.block_on(args.run()),
        Command::Collect(args) => runtime.block_on(args.run()),
        Command::Explain(args) => args.run(),
        Command::Completion(args) => args.run(),
        Command::Generate(args) => args.run(),
        Command::Undo(args) => args.run(),
    };
    // A name look-up that never ends must not keep the program from ending.
    runtime.shutdown_background();
    status
}
