//! The end of a run: what was done, and what is left.

use super::settings::{DryRun, Settings};
use super::steps::Index;
use crate::audit::{Audit, Options, Status};
use crate::model::printable::count;
use crate::report::problem_line;
use crate::report::text::page::{BOLD, PLAIN, Page, RED, YELLOW};

const LABELS: usize = 9;

/// How a run went.
pub struct Closing<'c> {
    pub settings: &'c Settings,
    pub options: &'c Options,
    pub first: &'c Audit,
    /// With every patch that was taken, or in a dry run offered.
    pub last: &'c Audit,
    pub is_dry: bool,
    /// The steps that had a fix, however often each was shown.
    pub offered: usize,
    pub taken: usize,
    pub was_unasked: bool,
    pub way_back: Option<String>,
}

impl Closing<'_> {
    /// The audit of what the cluster or the files hold now.
    pub fn held(&self) -> &Audit {
        if self.is_dry || self.settings.emit.is_some() {
            self.first
        } else {
            self.last
        }
    }

    pub fn sum_up(&self, page: &mut Page) {
        let known = Index::of(self.first);
        for finding in &self.last.findings {
            if self.options.fails_on(finding.severity) && known.counterpart(finding).is_none() {
                let text = format!(
                    "{} on {}: {}. It shows only after the patches, and is left for another run.",
                    finding.rule,
                    finding.object.title(),
                    finding.summary
                );
                page.hanging(("new", YELLOW), LABELS, &text, PLAIN);
            }
        }
        for problem in &self.held().problems {
            page.hanging(("problem", RED), LABELS, &problem_line(problem), PLAIN);
        }
        page.gap();
        page.paragraph(0, &format!("{} {}", self.outcome(), self.rest()), BOLD);
        if let Some(command) = &self.way_back {
            page.paragraph(0, "To reverse the changes:", PLAIN);
            page.command(command);
        }
    }

    fn outcome(&self) -> String {
        let fixed = if self.offered == 0 {
            "Nothing to do."
        } else if self.was_unasked && self.taken == 0 {
            "Nothing was changed: there is no terminal to ask on. Add --yes to accept without asking."
        } else if self.is_dry && self.settings.dry_run == DryRun::None {
            "Dry run: nothing was changed. Add --in-place to change the files, or --emit DIR for a script."
        } else if self.is_dry {
            "Dry run: nothing was changed."
        } else {
            return self.what_was_taken();
        };
        fixed.into()
    }

    fn what_was_taken(&self) -> String {
        match &self.settings.emit {
            Some(_) if self.taken == 0 => "No fix was accepted, so no script was written.".into(),
            Some(folder) => format!(
                "Wrote {}; undo.sh beside it reverses it. Nothing is changed until it is run.",
                folder.join("apply.sh").display()
            ),
            None => {
                let noun = if self.offered == 1 { "fix" } else { "fixes" };
                format!("Applied {} of {} {noun}.", self.taken, self.offered)
            }
        }
    }

    fn rest(&self) -> String {
        let held = self.held();
        let left = held
            .findings
            .iter()
            .filter(|finding| self.options.fails_on(finding.severity));
        let left = count(left.count(), "finding");
        match held
            .checks
            .iter()
            .filter(|check| check.status() == Status::Skipped)
            .count()
        {
            0 => format!("{left} left."),
            skipped => format!(
                "{left} left, and {} skipped (see `kubectl drift audit`).",
                count(skipped, "rule")
            ),
        }
    }
}
