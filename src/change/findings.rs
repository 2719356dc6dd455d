//! What two audits say of what lies between them.

use crate::audit::{Audit, Options, audit};
use crate::model::{Alteration, Finding, Footprint, Identity, Kinds, State};
use std::collections::{BTreeMap, BTreeSet};

/// The audit to hold `after` against. A rule that finds nothing there, and reads no kind that
/// changes, found nothing before either, so it is not run again.
pub fn audit_before(state: State, options: &Options, after: &Audit) -> Audit {
    // The problem of an empty input comes from the whole audit.
    if state.before.stored_objects().next().is_none() {
        return audit(state.before, options);
    }
    let changes = state.changes.iter();
    let changed: Kinds = changes.map(|change| change.after.kind).collect();
    let firing: BTreeSet<&str> = after.all_findings().map(|finding| finding.rule).collect();
    let mut fewer = options.clone();
    fewer.selection.rules.retain(|rule| {
        firing.contains(rule.id) || rule.reads().any(|kind| changed.contains(&kind))
    });
    let before = audit(state.before, &fewer);
    debug_assert_eq!(
        before.all_findings().count(),
        audit(state.before, options).all_findings().count()
    );
    before
}

/// Leaves in `after` only the findings that are new or altered, and returns those that are gone.
pub fn keep_news(before: &Audit, after: &mut Audit) -> Vec<Finding> {
    let remaining: BTreeSet<Identity> = after.all_findings().map(Finding::identity).collect();
    let is_resolved = |finding: &&Finding| {
        !remaining.contains(&finding.identity()) && gaps(after, finding) <= gaps(before, finding)
    };
    let resolved = before
        .findings
        .iter()
        .filter(is_resolved)
        .cloned()
        .collect();

    let known = footprints(&before.findings);
    after.findings.retain(|finding| is_news(finding, &known));
    let known = footprints(before.all_findings());
    after
        .accepted
        .retain(|accepted| is_news(&accepted.finding, &known));
    resolved
}

fn footprints<'f>(
    findings: impl IntoIterator<Item = &'f Finding>,
) -> BTreeMap<Identity, Footprint> {
    let pair = |finding: &Finding| (finding.identity(), finding.footprint());
    findings.into_iter().map(pair).collect()
}

fn is_news(finding: &Finding, known: &BTreeMap<Identity, Footprint>) -> bool {
    let earlier = known.get(&finding.identity());
    earlier.is_none_or(|earlier| finding.footprint().since(earlier) == Alteration::Changed)
}

/// How much evidence the finding's rule lacks in its cluster. If that grows, the finding may only be hidden.
fn gaps(audit: &Audit, finding: &Finding) -> usize {
    let checks = audit
        .checks
        .iter()
        .filter(|check| check.rule.id == finding.rule);
    let results = checks.flat_map(|check| &check.by_subject);
    results
        .filter(|result| *result.scope == **finding.subject.cluster())
        .map(|result| result.missing.len())
        .sum()
}
