//! One page that needs no network. The template escapes every value.

use super::Report;
use super::groups::{self, Group, field, located, shown};
use super::summary::tags;
use crate::audit::{RuleResult, Status, SubjectResult};
use crate::families::RuleInfo;
use crate::families::common::machine_api::MACHINE;
use crate::families::common::machine_api::is_master;
use crate::model::View;
use crate::model::printable::{printable, some_of};
use crate::model::{Finding, Kind, Obj, Path};
use askama::Template;
use std::collections::{BTreeMap, HashMap};

/// More objects than this get a table each, not a column each.
const SIDE_BY_SIDE: usize = 6;

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    headline: String,
    status: u8,
    totals: String,
    not_covered: Option<Vec<&'static str>>,
    problems: Vec<String>,
    columns: Vec<&'static str>,
    overview: Vec<Line>,
    cards: Vec<Card>,
    tables: [Table; 3],
    rules: Vec<&'static RuleInfo>,
}

/// A title, the column heads and the rows.
type Table = (&'static str, [&'static str; 3], Vec<[String; 3]>);

/// A row of a table: its label, and cells with a class each.
struct Line {
    label: String,
    verdict: &'static str,
    cells: Vec<(&'static str, String)>,
}

struct Grid {
    caption: String,
    heads: Vec<String>,
    lines: Vec<Line>,
}

struct Card {
    finding: Finding,
    objects: Vec<String>,
    grids: Vec<Grid>,
    fixes: Vec<[String; 3]>,
}

pub fn render(report: &Report) -> askama::Result<String> {
    let checks: Vec<&RuleResult> = report
        .audit
        .checks
        .iter()
        .filter(|check| check.status() != Status::NotApplicable)
        .collect();
    let cells: HashMap<(&str, &str), &SubjectResult> = checks
        .iter()
        .flat_map(|check| {
            check
                .cells
                .iter()
                .map(|cell| ((check.rule.id, cell.scope.as_str()), cell))
        })
        .collect();
    let scopes: Vec<(String, &str)> = match report.audit.shoots {
        Some(_) => report
            .listed_shoots()
            .map(|shoot| (shoot.title(), shoot.verdict.name()))
            .collect(),
        None => report
            .world
            .clusters
            .iter()
            .map(|cluster| (cluster.name.to_string(), ""))
            .collect(),
    };
    let mark = |cell: Option<&&SubjectResult>| match cell.map(|cell| (cell.worst, cell.status())) {
        Some((Some(severity), _)) => (severity.name(), severity.name()[..1].to_uppercase()),
        Some((_, Status::Skipped)) => ("skipped", "?".into()),
        Some((_, Status::Passed)) => ("passed", "✓".into()),
        _ => ("not-applicable", "·".into()),
    };
    let line = |(label, verdict): (String, &'static str)| Line {
        cells: checks
            .iter()
            .map(|check| mark(cells.get(&(check.rule.id, &label))))
            .collect(),
        label,
        verdict,
    };
    let page = Page {
        headline: report.headline(),
        status: report.status,
        totals: report.totals(),
        not_covered: report
            .audit
            .shoots
            .as_ref()
            .map(|_| crate::families::not_covered()),
        problems: report.problem_lines(),
        columns: checks.iter().map(|check| check.rule.id).collect(),
        overview: scopes.into_iter().map(line).collect(),
        cards: groups::by_cause(report.audit.findings.iter())
            .iter()
            .map(|group| card(report, group))
            .collect(),
        tables: tables(report),
        rules: checks.iter().map(|check| check.rule).collect(),
    };
    // The page may be read with `cat` too.
    Ok(page
        .render()?
        .lines()
        .map(|line| format!("{}\n", printable(line)))
        .collect())
}

fn tables(report: &Report) -> [Table; 3] {
    let gaps = report.gaps().into_iter().map(|gap| {
        [
            gap.rules.join(", "),
            some_of(&gap.scopes, 50),
            gap.reason.to_owned(),
        ]
    });
    let accepted = report.audit.accepted.iter().map(|known| {
        [
            known.finding.rule.into(),
            located(&known.finding.object),
            known.why().into(),
        ]
    });
    [
        (
            "Skipped",
            ["rules", "for", "missing evidence"],
            gaps.collect(),
        ),
        ("Accepted", ["rule", "object", "reason"], accepted.collect()),
        (
            "Inputs",
            ["cluster", "read as", "result"],
            report.cluster_rows(),
        ),
    ]
}

fn card(report: &Report, group: &Group) -> Card {
    let narrow = |part: Group<'_>| -> Vec<Grid> {
        match part.findings.len() <= SIDE_BY_SIDE {
            true => vec![grid(report, &part, true)],
            false => part
                .by_differences()
                .iter()
                .map(|alike| grid(report, alike, false))
                .collect(),
        }
    };
    let first = group.first();
    Card {
        finding: first.clone(),
        objects: group
            .findings
            .iter()
            .map(|finding| format!("{}: {}", report.scope_of(finding), located(&finding.object)))
            .collect(),
        grids: group
            .by_cluster()
            .into_iter()
            .flat_map(narrow)
            .filter(|grid| !grid.lines.is_empty())
            .collect(),
        fixes: first
            .fixes
            .iter()
            .map(|fix| {
                [
                    format!("{}{}", fix.strategy, tags(fix)),
                    fix.description.clone(),
                    report.fix_command(group, fix),
                ]
            })
            .collect(),
    }
}

/// The objects side by side, with each cell that differs marked. Beside a master stand those that do not differ.
fn grid(report: &Report, part: &Group, each: bool) -> Grid {
    let findings = &part.findings[..if each { part.findings.len() } else { 1 }];
    let first = &part.first().object;
    let mut objects: Vec<&Obj> = findings.iter().map(|finding| &finding.object).collect();
    if each && first.kind == MACHINE && is_master(View::of(first)) == Ok(true) {
        let machines = report
            .world
            .cluster(&first.cluster)
            .into_iter()
            .flat_map(|cluster| cluster.stored_in(MACHINE, &first.namespace));
        objects = machines
            .filter(|machine| {
                is_master(View::of(machine)) == Ok(true)
                    || objects.iter().any(|own| own.name == machine.name)
            })
            .collect();
    }
    let mut expected: BTreeMap<&Path, Vec<String>> = BTreeMap::new();
    for difference in findings.iter().flat_map(|finding| &finding.differences) {
        let values = expected.entry(&difference.path).or_default();
        values.extend(Some(shown(&difference.expected)).filter(|value| !values.contains(value)));
    }
    let cell = |object: &Obj, path: &Path| {
        let own = findings
            .iter()
            .filter(|finding| finding.object.key() == object.key())
            .flat_map(|finding| &finding.differences)
            .find(|difference| difference.path == *path);
        own.map_or_else(
            || ("", shown(path.read(&object.to_value()))),
            |difference| ("differs", shown(&difference.actual)),
        )
    };
    let line = |(path, values): (&&Path, &Vec<String>)| Line {
        label: field(path),
        verdict: "",
        cells: [("", values.join(" / "))]
            .into_iter()
            .chain(objects.iter().map(|object| cell(object, path)))
            .collect(),
    };
    let head = |object: &&Obj| {
        if each {
            object.name.clone()
        } else {
            some_of(part.findings.iter().map(|finding| &finding.object.name), 3)
        }
    };
    Grid {
        caption: first.cluster.to_string(),
        heads: [part.sides()[0].to_owned()]
            .into_iter()
            .chain(objects.iter().map(head))
            .collect(),
        lines: expected.iter().map(line).collect(),
    }
}
