//! What one rule makes of one cluster, pool or shoot.

use crate::model::printable::some_of;
use crate::model::{Finding, Fix, Json, Patch, Path, mask};
use std::collections::HashMap;

/// Evidence that a rule lacks: what it is, and how to get it.
#[derive(Clone, Debug)]
pub struct Missing(pub String);

impl<T: Into<String>> From<T> for Missing {
    fn from(what: T) -> Missing {
        Missing(what.into())
    }
}

pub type Decided = Result<(), Missing>;

pub struct Outcome {
    /// With none, the rule does not apply.
    pub subjects: usize,
    pub findings: Vec<Finding>,
    pub gaps: Vec<String>,
    positions: HashMap<crate::model::Key, usize>,
}

impl Outcome {
    pub fn of<T>(check: impl FnOnce(&T, &mut Outcome) -> Decided, unit: &T) -> Outcome {
        let mut outcome = Outcome {
            subjects: 1,
            findings: Vec::new(),
            gaps: Vec::new(),
            positions: HashMap::new(),
        };
        if let Err(missing) = check(unit, &mut outcome) {
            outcome.skip(missing);
        }
        outcome
    }

    pub fn not_applicable(&mut self) -> Decided {
        self.subjects = 0;
        Ok(())
    }

    pub fn skip(&mut self, missing: impl Into<Missing>) {
        let Missing(reason) = missing.into();
        if !self.gaps.contains(&reason) {
            self.gaps.push(reason);
        }
    }

    /// A masked value is neither a difference nor a pass.
    pub fn skip_masked<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) {
        let paths = some_of(paths.into_iter().map(Path::to_string), 3);
        if !paths.is_empty() {
            self.skip(format!(
                "masked values could not be compared: {paths} (give the objects unmasked)"
            ));
        }
    }

    /// A second finding on one object is merged into the first, and the graver one leads.
    pub fn report(&mut self, mut finding: Finding) {
        finding
            .fixes
            .retain(|fix: &Fix| !fix.patches.iter().any(meets_a_mask));
        let position = *self
            .positions
            .entry(finding.object.key())
            .or_insert(self.findings.len());
        let Some(first) = self.findings.get_mut(position) else {
            return self.findings.push(finding);
        };
        if finding.severity > first.severity {
            std::mem::swap(first, &mut finding);
        }
        append(&mut first.summary, "; ", &finding.summary);
        if !first.consequence.is_empty() {
            append(&mut first.consequence, " ", &finding.consequence);
        }
        if !first.remedy.is_empty() {
            append(&mut first.remedy, " ", &finding.remedy);
        }
        first.differences.extend(finding.differences);
        first.fixes.extend(finding.fixes);
        if first.related.is_empty() {
            first.related = finding.related;
        }
    }
}

fn append(text: &mut String, separator: &str, more: &str) {
    if !text.contains(more) {
        text.push_str(separator);
        text.push_str(more);
    }
}

/// A patch may neither write a masked value nor overwrite one.
fn meets_a_mask(patch: &Patch) -> bool {
    let manifest = patch.object.uid.is_none();
    patch.ops.iter().any(|op| {
        patch.object.is_unknown(&op.path)
            || (!patch.object.origin.live
                && op
                    .new
                    .as_ref()
                    .is_some_and(|new| mask::holds_mask(&new.spelt(""), manifest)))
    })
}
