//! What two audits say of what lies between them.

use crate::audit::Audit;
use crate::model::{Alteration, Finding, Footprint, Identity};
use std::collections::{BTreeMap, BTreeSet};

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
