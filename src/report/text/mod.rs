//! The report for a terminal: what is wrong, what happens next and what to do, the worst first.

pub mod page;

use super::Report;
use super::groups::{self, Group};
use super::summary::{Gap, tags};
use crate::families::Verdict;
use crate::model::printable::{count, some_of};
use crate::model::{Finding, Severity};
use page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW, style_of};

/// How many objects of a group are listed, and how many sets of differences. `-o json` has them all.
const MOST_LISTED: usize = 12;
const MOST_TABLES: usize = 5;

pub fn render(report: &Report, width: usize) -> String {
    let mut page = Page::new(width);
    let is_preflight = report.audit.is_preflight();
    let is_fleet = !is_preflight && report.world.clusters.len() > 1;
    let verdict_style = match report.status {
        0 if report.gaps().is_empty() && report.audit.findings.is_empty() => GREEN,
        1 => RED,
        _ => YELLOW,
    };
    if is_preflight {
        page.paragraph(0, &report.headline(), verdict_style);
        page.gap();
    }
    for cluster in report
        .world
        .clusters
        .iter()
        .filter(|cluster| report.world.clusters.len() <= 5 || !cluster.is_live())
    {
        page.hanging(
            ("read", DIM),
            6,
            &format!("{}: {}", cluster.name, report.describe(cluster)),
            PLAIN,
        );
    }
    for group in groups::by_cause(report.audit.findings.iter()) {
        page.gap();
        finding_group(&mut page, report, &group);
    }
    for gap in report.gaps() {
        page.gap();
        missing_evidence(&mut page, report, &gap);
    }
    page.gap();
    for problem in report.problem_lines() {
        page.hanging(("problem", RED), 9, &problem, PLAIN);
    }
    page.gap();
    if is_preflight {
        cleared_shoots(&mut page, report);
    } else {
        page.paragraph(0, &report.headline(), verdict_style);
    }
    page.paragraph(0, &report.totals(), PLAIN);
    if is_fleet {
        page.gap();
        let column = report
            .world
            .clusters
            .iter()
            .map(|cluster| cluster.name.chars().count())
            .max()
            .unwrap_or(0);
        for cluster in &report.world.clusters {
            page.line(&format!(
                "{:column$}  {}",
                cluster.name,
                report.outcome_of(cluster)
            ));
        }
    }
    page.finish()
}

fn finding_group(page: &mut Page, report: &Report, group: &Group) {
    let first = group.first();
    let shoots: std::collections::BTreeSet<&str> = group
        .findings
        .iter()
        .filter_map(|finding| finding.subject.shoot())
        .collect();
    let (label, extent) = match report.audit.shoots {
        Some(_) => (
            if first.severity == Severity::Error {
                "no-go"
            } else {
                first.severity.name()
            },
            count(shoots.len(), "shoot"),
        ),
        None => (
            first.severity.name(),
            some_of(
                group
                    .by_cluster()
                    .iter()
                    .map(|part| &*part.first().object.cluster),
                3,
            ),
        ),
    };
    page.heading(
        label,
        style_of(first.severity),
        &format!("{}  {extent}", first.rule),
    );
    page.paragraph(2, &first.summary, PLAIN);
    page.gap();
    let parts = group.by_differences();
    if report.audit.is_preflight() && (first.differences.is_empty() || parts.len() > MOST_TABLES) {
        page.paragraph(2, &some_of(&shoots, usize::MAX), PLAIN);
    } else {
        parts
            .iter()
            .take(MOST_TABLES)
            .for_each(|part| objects_and_differences(page, report, part));
        let rest: Vec<&Finding> = parts
            .iter()
            .skip(MOST_TABLES)
            .flat_map(|part| part.findings.iter().copied())
            .collect();
        if !rest.is_empty() {
            page.paragraph(
                2,
                &format!(
                    "With other values: {}",
                    some_of(rest.iter().map(|finding| &finding.object.name), MOST_LISTED)
                ),
                PLAIN,
            );
        }
    }
    page.gap();
    page.labelled("next", &first.consequence);
    page.labelled("do", &first.remedy);
    let default = first.fixes.iter().position(|fix| !fix.opt_in);
    for (position, fix) in first.fixes.iter().enumerate() {
        let leads = position == default.unwrap_or(0);
        page.labelled(
            if leads { "fix" } else { "or" },
            &format!("{}{}: {}", fix.strategy, tags(fix), fix.description),
        );
        if leads {
            page.command(&report.fix_command(group, fix));
        }
    }
}

fn objects_and_differences(page: &mut Page, report: &Report, part: &Group) {
    let clusters = part.by_cluster();
    if clusters.len() > 1 {
        let names = |cluster: &Group| {
            cluster
                .findings
                .iter()
                .map(|finding| finding.object.title())
                .collect::<Vec<_>>()
        };
        for alike in clusters.chunk_by(|a, b| names(a) == names(b)) {
            let on = some_of(
                alike.iter().map(|cluster| &*cluster.first().object.cluster),
                MOST_LISTED,
            );
            page.paragraph(2, &format!("{on}: {}", some_of(names(&alike[0]), 3)), PLAIN);
        }
    } else {
        let most = if report.audit.is_preflight() {
            usize::MAX
        } else {
            MOST_LISTED
        };
        for finding in part.findings.iter().take(most) {
            let on = if report.world.clusters.len() > 1 && finding.object.origin.file.is_none() {
                format!(" on {}", finding.object.cluster)
            } else {
                String::new()
            };
            let of = finding
                .subject
                .shoot()
                .filter(|_| report.audit.is_preflight())
                .map(|shoot| format!("{shoot}: "))
                .unwrap_or_default();
            page.paragraph(2, &format!("{of}{}{on}", finding.object.title()), BOLD);
            finding
                .object
                .origin
                .place()
                .into_iter()
                .for_each(|place| page.paragraph(4, &place, DIM));
        }
        if part.findings.len() > most {
            page.paragraph(
                2,
                &format!(
                    "and {} more (-o json lists them)",
                    part.findings.len() - most
                ),
                PLAIN,
            );
        }
    }
    if !part.first().differences.is_empty() {
        page.gap();
        page.values(part.sides(), &part.rows());
        page.gap();
    }
}

fn missing_evidence(page: &mut Page, report: &Report, gap: &Gap) {
    let mut unknown = report
        .audit
        .shoots
        .iter()
        .flatten()
        .filter(|shoot| shoot.verdict == Verdict::Unknown);
    let label = if unknown.any(|shoot| gap.scopes.contains(shoot.title().as_str())) {
        "unknown"
    } else {
        "skipped"
    };
    page.heading(label, YELLOW, &some_of(&gap.rules, 4));
    // A reason may end in commands, which get lines of their own.
    let commands = [": oc ", ": kubectl ", ": az "]
        .iter()
        .filter_map(|start| gap.reason.find(start))
        .min();
    match commands
        .map(|at| gap.reason.split_at(at + 1))
        .and_then(|(words, commands)| Some((words.rsplit_once(" (")?, commands.strip_suffix(')')?)))
    {
        Some(((what, how), commands)) => {
            page.paragraph(2, &format!("{what}; {how}"), PLAIN);
            commands
                .trim()
                .split("; ")
                .for_each(|command| page.command(command));
        }
        None => page.paragraph(2, &gap.reason, PLAIN),
    }
    if report.has_many_scopes() {
        page.labelled(
            "for",
            &some_of(
                &gap.scopes,
                if report.audit.is_preflight() {
                    usize::MAX
                } else {
                    MOST_LISTED
                },
            ),
        );
    }
}

fn cleared_shoots(page: &mut Page, report: &Report) {
    let deselected = report.deselected();
    if !deselected.is_empty() {
        page.hanging(
            ("unknown", YELLOW),
            9,
            &format!(
                "No shoot is a go, because these rules were left out: {}",
                some_of(deselected, 6)
            ),
            PLAIN,
        );
        page.gap();
    }
    let cleared: Vec<String> = report
        .audit
        .shoots
        .iter()
        .flatten()
        .filter(|shoot| shoot.verdict == Verdict::Go)
        .map(|shoot| shoot.title())
        .collect();
    if !cleared.is_empty() {
        page.heading("go", GREEN, &count(cleared.len(), "shoot"));
        page.paragraph(2, &some_of(&cleared, MOST_LISTED), PLAIN);
        page.labelled("list", "add -o name --verdict go");
        page.labelled(
            "but",
            &format!(
                "No object shows {}. Check both yourself.",
                crate::families::not_covered().join(", or ")
            ),
        );
        page.gap();
    }
}
