//! The end of a run: the script, what is left, and the exit status.

use super::Run;
use crate::audit::{Audit, Status};
use crate::fix::{DryRun, interrupt};
use crate::model::Finding;
use crate::model::printable::count;
use crate::report::problem_line;
use crate::report::text::page::{BOLD, PLAIN, Page, RED, YELLOW};

impl Run<'_> {
    pub(super) fn finish(mut self, first: &Audit) -> anyhow::Result<u8> {
        if let Some(folder) = self
            .settings
            .emit
            .as_ref()
            .filter(|_| !self.script.is_empty())
        {
            self.script.write(folder, self.original, &self.world)?;
        }
        self.print(|page, run| run.sum_up(page, first));
        Ok(match () {
            () if interrupt::was_asked() => interrupt::STATUS,
            () if self.failed || self.unasked => 2,
            () => self.held(first).exit_status(&self.options),
        })
    }

    /// The audit of what the cluster or the files hold now.
    fn held<'a>(&'a self, first: &'a Audit) -> &'a Audit {
        if self.is_dry || self.settings.emit.is_some() {
            first
        } else {
            &self.audit
        }
    }

    fn sum_up(&self, page: &mut Page, first: &Audit) {
        let held = self.held(first);
        let counts = |finding: &&Finding| self.options.fails_on(finding.severity);
        let is_new = |new: &&Finding| !first.findings.iter().any(|old| old.is_about_the_same(new));
        for finding in self.audit.findings.iter().filter(counts).filter(is_new) {
            let (rule, object, summary) = (finding.rule, &finding.object, &finding.summary);
            let why = "It shows only after the patches, and is left for another run.";
            page.hanging(
                ("new", YELLOW),
                9,
                &format!("{rule} on {}: {summary}. {why}", object.title()),
                PLAIN,
            );
        }
        held.problems
            .iter()
            .for_each(|problem| page.hanging(("problem", RED), 9, &problem_line(problem), PLAIN));
        page.gap();
        let left = count(held.findings.iter().filter(counts).count(), "finding");
        let skipped = match held
            .checks
            .iter()
            .filter(|check| check.status() == Status::Skipped)
            .count()
        {
            0 => String::new(),
            skipped => format!(
                ", and {} skipped (see `kubectl drift audit`)",
                count(skipped, "rule")
            ),
        };
        page.paragraph(
            0,
            &format!("{} {left} left{skipped}.", self.outcome()),
            BOLD,
        );
    }

    fn outcome(&self) -> String {
        match &self.settings.emit {
            _ if self.offered == 0 => "Nothing to do.".into(),
            _ if self.unasked => {
                "Nothing was changed: there is no terminal to ask on. Add --yes to accept without asking.".into()
            }
            _ if self.is_dry && self.settings.dry_run == DryRun::None => {
                "Dry run: nothing was changed. Add --in-place to change the files, or --emit DIR for a script.".into()
            }
            _ if self.is_dry => "Dry run: nothing was changed.".into(),
            Some(_) if self.script.is_empty() => "No fix was accepted, so no script was written.".into(),
            Some(folder) => format!(
                "Wrote {}; undo.sh beside it reverses it. Nothing is changed until it is run.",
                folder.join("apply.sh").display()
            ),
            None => {
                format!("Applied {} of {} fix{}.", self.taken, self.offered, if self.offered == 1 { "" } else { "es" })
            }
        }
    }
}
