//! What a family compared, so that a report can show what an all clear or a `go` rests on.

use super::finding::Subject;

/// A small table of one subject's machines or pools. A cell that is not known is `?`.
#[derive(Clone, Debug)]
pub struct Overview {
    pub subject: Subject,
    /// The answer if the family finds nothing and lacks nothing: "No master will be replaced."
    pub all_clear: &'static str,
    /// The rule families whose results that sentence speaks for.
    pub speaks_for: &'static [&'static str],
    /// "ControlPlaneMachineSet cluster: Active, RollingUpdate, 3 of 3 ready".
    pub caption: String,
    /// How far a rollout has come, if one is under way.
    pub progress: Option<String>,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}
