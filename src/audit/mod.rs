//! Selects rules, runs them, accepts known findings, and reaches the exit status. No I/O.

mod accept;
mod earlier;
mod evidence;
mod options;
mod results;
mod run;
mod selection;
mod since;

pub use earlier::{Earlier, EarlierFinding, POOLED};
pub use options::Options;
pub use results::{Acceptance, Accepted, Audit, Novelty, RuleResult, Status, SubjectResult};
pub use run::{audit, audit_after, gather, judge};
pub use selection::{Selection, check_strategy};
