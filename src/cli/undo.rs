//! `undo`, which the script of `fix` calls for each file that was edited.

use super::terminal;
use crate::families::catalog;
use crate::model::printable::printable;
use crate::source::{self, Input};
use anyhow::Context;
use std::path::{Path, PathBuf};

/// Reverse the edits that `fix --in-place` made to one file
#[derive(clap::Args)]
pub struct Args {
    /// A record from the folder of its undo.sh
    record: PathBuf,
}

impl Args {
    pub fn run(self) -> anyhow::Result<u8> {
        let read = |file: &Path| {
            let hidden = indicatif::ProgressBar::hidden();
            source::assemble(source::read_inputs(
                &[Input::parse(file)],
                catalog::kinds(),
                &source::Extras::default(),
                &hidden,
            ))
        };
        let failed = || format!("{} was not applied", self.record.display());
        let record = std::fs::read(&self.record).with_context(failed)?;
        let file = crate::fix::undo(&record, read).with_context(failed)?;
        terminal::print(&format!(
            "Reversed the change to {}.\n",
            printable(&file.to_string_lossy())
        ))?;
        Ok(0)
    }
}
