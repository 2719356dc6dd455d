//! A plan as JUnit XML: a case for each change, effect and finding. It fails where the exit status does.

use super::words;
use crate::change::{Outcome, Plan};
use crate::report::Report;
use crate::report::suites::{INPUT, Suites};

pub fn render(plan: &Plan, report: &Report) -> anyhow::Result<String> {
    let mut suites = Suites::default();
    for entry in &plan.changes {
        let name = format!(
            "change: {} {}",
            words::outcome(entry.outcome),
            entry.object.title()
        );
        let status = u8::from(entry.outcome == Outcome::Refused);
        suites.add_line(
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
        suites.add_line(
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
        suites.add_line(&finding.object.cluster, &name, status, &text);
    }
    suites.add_problems(&report.problem_lines());
    if report.options.strict {
        for gap in report.gaps() {
            suites.add_line(
                INPUT,
                &format!("skipped: {}", gap.rules.join(", ")),
                2,
                &gap.reason.to_string(),
            );
        }
    }
    // Some CI systems take a report with no case for a fault.
    if suites.is_empty() {
        suites.add_line("plan", "nothing is due", 0, "");
    }
    suites.finish("kubectl-drift plan")
}
