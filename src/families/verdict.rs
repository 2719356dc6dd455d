//! What `preflight` concludes about a shoot.

use crate::model::Missing;
use serde::Serialize;

/// Whether a shoot may be moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Go,
    NoGo,
    Unknown,
}

/// A shoot that `preflight` judges.
#[derive(Clone)]
pub struct Candidate {
    pub namespace: String,
    pub name: String,
    /// Where it stands in a move, if that is known.
    pub phase: Option<&'static str>,
    pub destination: Option<String>,
    /// Why it can be no `go`, whatever the rules say.
    pub doubt: Option<Missing>,
}

/// A shoot's verdict, and the ids of the rules that decide it.
#[derive(Clone)]
pub struct ShootVerdict {
    pub shoot: Candidate,
    pub verdict: Verdict,
    pub errors: Vec<&'static str>,
    pub warnings: Vec<&'static str>,
    pub skipped: Vec<&'static str>,
}

impl ShootVerdict {
    /// A rule that has found an error does not count as skipped too.
    pub(super) fn new(
        shoot: Candidate,
        errors: Vec<&'static str>,
        warnings: Vec<&'static str>,
        mut skipped: Vec<&'static str>,
    ) -> ShootVerdict {
        skipped.retain(|id| !errors.contains(id));
        let verdict = if !errors.is_empty() {
            Verdict::NoGo
        } else if !skipped.is_empty() || shoot.doubt.is_some() {
            Verdict::Unknown
        } else {
            Verdict::Go
        };
        ShootVerdict {
            shoot,
            verdict,
            errors,
            warnings,
            skipped,
        }
    }

    pub fn title(&self) -> String {
        format!("{}/{}", self.shoot.namespace, self.shoot.name)
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Go => "go",
            Verdict::NoGo => "no-go",
            Verdict::Unknown => "unknown",
        }
    }
}
