//! JUnit XML: a suite for each cluster or shoot, and a case for each rule. It fails where the exit status does.

use super::Report;
use super::groups::{field, located, shown};
use crate::audit::{RuleResult, Status, SubjectResult};
use crate::model::Finding;
use crate::model::printable::printable;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::collections::{BTreeMap, HashMap};

pub fn render(report: &Report) -> anyhow::Result<String> {
    render_after(BTreeMap::new(), report)
}

/// `suites` holds the cases that a command has of its own.
pub(super) fn render_after<'r>(
    mut suites: BTreeMap<&'r str, Vec<TestCase>>,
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
        for cell in check
            .cells
            .iter()
            .filter(|cell| cell.status() != Status::NotApplicable)
        {
            let own = findings
                .get(&(check.rule.id, &cell.scope))
                .map_or(&[][..], Vec::as_slice);
            suites
                .entry(&cell.scope)
                .or_default()
                .push(case(report, check, cell, own));
        }
    }
    for line in report.problem_lines() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(&*printable(&line));
        suites
            .entry("input")
            .or_default()
            .push(TestCase::new(&*printable(&line), status));
    }
    let mut document = quick_junit::Report::new("kubectl-drift");
    for (scope, mut cases) in suites {
        let name = printable(scope);
        cases
            .iter_mut()
            .for_each(|case| _ = case.set_classname(&*name));
        let mut suite = TestSuite::new(&*name);
        suite.add_test_cases(cases);
        document.add_test_suite(suite);
    }
    Ok(document.to_string()?)
}

fn case(
    report: &Report,
    check: &RuleResult,
    cell: &SubjectResult,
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
    let is_undecided = cell.status() == Status::Skipped;
    let mut status = match failing {
        Some(_) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        None if is_undecided && (report.options.strict || report.audit.is_preflight()) => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        None if is_undecided => TestCaseStatus::skipped(),
        None => TestCaseStatus::success(),
    };
    status.set_message(&*printable(&failing.map_or_else(
        || {
            super::missing::reasons(&cell.missing)
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        },
        |finding| finding.summary.clone(),
    )));
    if failing.is_some() {
        status.set_description(details.as_str());
    }
    let mut case = TestCase::new(check.rule.id, status);
    if failing.is_none() && !details.is_empty() {
        case.set_system_out(details);
    }
    case
}
