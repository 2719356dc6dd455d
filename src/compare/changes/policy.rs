//! What is compared of a kind, and what is noise. Each place is a pattern of the path grammar.

use crate::model::grammar::{Hop, hops};
use crate::model::{Edit, Path, Step};
use serde_json::Value;

/// How one kind is compared. All that is kept outside `metadata` and `status` counts.
pub struct Policy {
    /// The places in `status` that count too.
    pub status: &'static [&'static str],
    pub ignored: &'static [&'static str],
    /// Ignored between two API versions, which spell them differently.
    pub converted: &'static [&'static str],
    /// Lists whose order means nothing.
    pub unordered: &'static [&'static str],
    /// At and below these, letter case means nothing.
    pub any_case: &'static [&'static str],
    /// Maps that ask for something even if they are empty.
    pub requests: &'static [&'static str],
    pub decoded: Option<Decoded>,
}

/// A place whose two values are decoded before they are compared.
pub struct Decoded {
    pub at: &'static str,
    /// The values may hold stand-ins of [`opaque`](crate::compare::opaque). Paths start at `at`.
    pub edits: fn(&Value, &Value) -> Vec<Edit>,
}

impl Policy {
    /// To fill in what a kind does not say.
    pub const PLAIN: Policy = Policy {
        status: &[],
        ignored: &[],
        converted: &[],
        unordered: &[],
        any_case: &[],
        requests: &[],
        decoded: None,
    };
}

/// Where a path lies, seen from a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lies {
    Above,
    At,
    Below,
    Elsewhere,
}

pub(super) fn lies(path: &Path, pattern: &str) -> Lies {
    let mut steps = path.0.iter();
    for hop in hops(pattern) {
        let fits = match (steps.next(), hop) {
            (None, _) => return Lies::Above,
            (Some(Step::Key(own)), Hop::Key(key)) => *own == key,
            (Some(_), hop) => hop == Hop::Every,
        };
        if !fits {
            return Lies::Elsewhere;
        }
    }
    if steps.next().is_some() {
        return Lies::Below;
    }
    Lies::At
}

pub(super) fn is_at(path: &Path, patterns: &[&str]) -> bool {
    let mut patterns = patterns.iter();
    patterns.any(|pattern| lies(path, pattern) == Lies::At)
}

pub(super) fn is_within(path: &Path, patterns: &[&str]) -> bool {
    let mut patterns = patterns.iter();
    patterns.any(|pattern| matches!(lies(path, pattern), Lies::At | Lies::Below))
}
