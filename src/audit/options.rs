//! What a run is asked.

use super::earlier::Earlier;
use super::selection::Selection;
use crate::families::{Batch, Question, catalog};
use crate::model::{Kinds, Severity};
use std::sync::Arc;

/// The choices of the command line that bear on the result.
#[derive(Clone, Default)]
pub struct Options {
    pub selection: Selection,
    /// Set for `preflight`.
    pub batch: Option<Batch>,
    pub baseline: Arc<Earlier>,
    /// The last run's report.
    pub since: Option<Arc<Earlier>>,
    /// With none, no finding fails the run.
    pub fail_on: Option<Severity>,
    pub strict: bool,
    pub allow_empty: bool,
    /// A report will show what was compared.
    pub wants_overviews: bool,
}

impl Options {
    pub fn question(&self) -> Question<'_> {
        Question {
            rules: &self.selection.rules,
            deselected: &self.selection.deselected,
            batch: self.batch.as_ref(),
            allow_empty: self.allow_empty,
            wants_overviews: self.wants_overviews,
        }
    }

    pub fn fails_on(&self, severity: Severity) -> bool {
        self.fail_on.is_some_and(|least| severity >= least)
    }

    /// The kinds to read from a cluster. From files, [`Options::kinds_in_files`].
    pub fn kinds(&self) -> Kinds {
        self.selection
            .rules
            .iter()
            .flat_map(|rule| rule.reads())
            .collect()
    }

    /// Every subject is read too, so that "nothing to audit" does not depend on the choice of
    /// rules, and so is what tells which cluster it is.
    pub fn kinds_in_files(&self) -> Kinds {
        let always = catalog::kinds()
            .iter()
            .filter(|kind| kind.info().subject || kind.info().describes_cluster);
        always.copied().chain(self.kinds()).collect()
    }
}
