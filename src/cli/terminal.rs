//! Standard output and standard error: colour, width, progress, and closed pipes.

use crate::model::printable::printable;
use crate::report::text::page::{DIM, RED};
use indicatif::{ProgressBar, ProgressStyle};
use same_file::Handle;
use std::io::{self, IsTerminal, Write};

pub fn choose_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        clap::ColorChoice::Auto => {}
    }
    dialoguer::console::set_colors_enabled_stderr(
        anstream::stderr().current_choice() != anstream::ColorChoice::Never,
    );
}

pub fn width() -> usize {
    match dialoguer::console::Term::stdout().size_checked() {
        Some((_, columns)) if io::stdout().is_terminal() => usize::from(columns).clamp(40, 120),
        _ => 80,
    }
}

pub fn print(text: &str) -> io::Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

/// A reader that has gone away is no error, and does not change the exit status.
pub fn stream(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    const BUFFER: usize = 64 * 1024;
    let mut out = io::BufWriter::with_capacity(BUFFER, anstream::stdout().lock());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Whether someone who reads standard error would miss what goes to standard output. Two pipes, or
/// two files, are taken to be read together.
pub fn is_output_put_aside() -> bool {
    let kind =
        |stream: io::Result<Handle>| Some(stream.ok()?.as_file().metadata().ok()?.file_type());
    io::stdout().is_terminal() != io::stderr().is_terminal()
        || kind(Handle::stdout()) != kind(Handle::stderr())
}

pub fn complain(label: &str, text: &str) {
    let style = if label == "note" { DIM } else { RED };
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        printable(text)
    );
}

/// Drawn on standard error, and only if that is a terminal.
pub fn progress(template: &str, length: u64) -> ProgressBar {
    let bar = ProgressBar::new(length).with_finish(indicatif::ProgressFinish::AndClear);
    ProgressStyle::with_template(template)
        .into_iter()
        .for_each(|style| bar.set_style(style));
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(120));
    }
    bar
}
