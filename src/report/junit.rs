//! JUnit XML: a suite for each cluster or shoot, and a case for each rule. It fails where the exit status does.

use super::Report;
use super::groups::{field, located, shown};
use super::suites::Suites;
use crate::audit::{RuleResult, Status, SubjectResult};
use crate::model::Finding;
use crate::model::printable::printable;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus};
use std::collections::HashMap;

pub fn render(report: &Report) -> anyhow::Result<String> {
    render_after(Suites::default(), report)
}

/// `suites` holds the cases that a command has of its own.
pub(super) fn render_after<'r>(
    mut suites: Suites<'r>,
    report: &Report<'r>,
) -> anyhow::Result<String> {
    let mut findings: HashMap<(&str, &str), Vec<&Finding>> = HashMap::new();
    for finding in &report.audit.findings {
        findings
            .entry((finding.rule, report.scope_of(finding)))
            .or_default()
            .push(finding);
    }
    for check in &report.audit.checks {
        for result in check
            .by_subject
            .iter()
            .filter(|result| result.status() != Status::NotApplicable)
        {
            let own = findings
                .get(&(check.rule.id, &result.scope))
                .map_or(&[][..], Vec::as_slice);
            suites.add(&result.scope, case(report, check, result, own));
        }
    }
    suites.add_problems(&report.problem_lines());
    suites.finish("kubectl-drift")
}

fn case(
    report: &Report,
    check: &RuleResult,
    result: &SubjectResult,
    findings: &[&Finding],
) -> TestCase {
    let details = findings.iter().flat_map(|finding| {
        let differences = finding.differences.iter().map(|d| {
            format!(
                "  {}: {}, expected {}",
                field(&d.path),
                shown(&d.actual),
                shown(&d.expected)
            )
        });
        let head = format!(
            "{}: {}: {}",
            finding.severity.name(),
            located(&finding.object),
            finding.summary
        );
        [head]
            .into_iter()
            .chain(differences)
            .chain([format!("  {} {}", finding.consequence, finding.remedy)])
    });
    let details = details
        .map(|line| printable(&line).into_owned())
        .collect::<Vec<_>>()
        .join("\n");
    let failing = findings
        .iter()
        .find(|finding| report.audit.is_failing(finding, report.options));
    let is_undecided = result.status() == Status::Skipped;
    let mut status = match failing {
        Some(_) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        None if is_undecided && (report.options.strict || report.audit.is_preflight()) => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        None if is_undecided => TestCaseStatus::skipped(),
        None => TestCaseStatus::success(),
    };
    if let Some(finding) = failing {
        status.set_message(&*printable(&finding.summary));
        status.set_description(details.as_str());
    } else {
        let reasons = super::missing::reasons(&result.missing);
        let reasons = Vec::from_iter(reasons.iter().map(ToString::to_string));
        status.set_message(&*printable(&reasons.join(" ")));
    }
    let mut case = TestCase::new(check.rule.id, status);
    if failing.is_none() && !details.is_empty() {
        case.set_system_out(details);
    }
    case
}
