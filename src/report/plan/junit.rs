//! A plan as JUnit XML: a case for each change, effect and finding. It fails where the exit status does.

use super::words;
use crate::change::{Outcome, Plan};
use crate::model::printable::printable;
use crate::report::Report;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::collections::BTreeMap;

/// The cases, by cluster.
#[derive(Default)]
struct Suites<'p>(BTreeMap<&'p str, Vec<TestCase>>);

impl<'p> Suites<'p> {
    /// `status` is the exit status that it leads to.
    fn add(&mut self, suite: &'p str, name: &str, status: u8, text: &str) {
        let mut result = match status {
            0 => TestCaseStatus::success(),
            1 => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        result.set_message(&*printable(text));
        let mut case = TestCase::new(&*printable(name), result);
        case.set_classname(&*printable(suite));
        if status == 0 && !text.is_empty() {
            case.set_system_out(&*printable(text));
        }
        self.0.entry(suite).or_default().push(case);
    }
}

pub fn render(plan: &Plan, report: &Report) -> anyhow::Result<String> {
    let mut suites = Suites::default();
    for entry in &plan.changes {
        let name = format!(
            "change: {} {}",
            words::outcome(entry.outcome),
            entry.object.title()
        );
        let status = u8::from(entry.outcome == Outcome::Refused);
        suites.add(
            &entry.object.cluster,
            &name,
            status,
            entry.reason.as_deref().unwrap_or_default(),
        );
    }
    for planned in &plan.effects {
        let effect = &planned.effect;
        let name = format!(
            "effect: {} {}",
            words::action(effect.action),
            words::subject(effect)
        );
        let when = effect.when.map(|when| format!("{}: ", words::when(when)));
        let text = when.unwrap_or_default() + &words::summary(effect);
        suites.add(
            &effect.object.cluster,
            &name,
            plan.status_of(planned),
            &text,
        );
    }
    for finding in &plan.audit.findings {
        let name = format!("finding: {} on {}", finding.rule, finding.object.title());
        let text = format!(
            "{}. {} {}",
            finding.summary, finding.consequence, finding.remedy
        );
        let status = u8::from(plan.fails_for(finding, report.options));
        suites.add(&finding.object.cluster, &name, status, &text);
    }
    for line in report.problem_lines() {
        suites.add("input", &line, 2, &line);
    }
    if report.options.strict {
        for gap in report.gaps() {
            suites.add(
                "input",
                &format!("skipped: {}", gap.rules.join(", ")),
                2,
                &gap.reason.to_string(),
            );
        }
    }
    // Some CI systems take a report with no case for a fault.
    if suites.0.is_empty() {
        suites.add("plan", "nothing is due", 0, "");
    }
    let mut document = quick_junit::Report::new("kubectl-drift plan");
    for (name, cases) in suites.0 {
        let mut suite = TestSuite::new(&*printable(name));
        suite.add_test_cases(cases);
        document.add_test_suite(suite);
    }
    Ok(document.to_string()?)
}
