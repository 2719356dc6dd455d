//! A report to paste into a ticket: the answer first, and equal findings merged.

use super::Report;
use super::groups::{self, Group, located};
use super::summary::tags;
use crate::model::printable::{printable, some_of};

/// Text in which no Markdown, HTML, mention or link takes effect.
pub(super) fn plain(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '@' => "@&#8203;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    printable(text)
        .chars()
        .map(escape)
        .collect::<String>()
        .replace("://", "\\://")
        .replace("www.", "www\\.")
}

/// A block whose fence is longer than any run of backticks in it.
fn code(command: &str) -> String {
    let fence = "`".repeat(
        command
            .split(|c| c != '`')
            .map(str::len)
            .max()
            .unwrap_or(0)
            .max(2)
            + 1,
    );
    format!("{fence}sh\n{}\n{fence}", printable(command))
}

pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let line = |cells: [String; N]| format!("| {} |", cells.join(" | "));
    let rows = rows
        .into_iter()
        .map(|row| line(row.map(|cell| plain(&cell))));
    [
        line(header.map(str::to_owned)),
        line(header.map(|_| "---".into())),
    ]
    .into_iter()
    .chain(rows)
    .collect::<Vec<_>>()
    .join("\n")
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    items
        .into_iter()
        .map(|item| format!("- {}", plain(&item)))
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn render(report: &Report) -> String {
    let groups = groups::by_cause(report.audit.findings.iter());
    let mut blocks = vec![format!("# {}", plain(&report.headline()))];
    blocks.push(list(groups.iter().take(5).map(|group| {
        format!(
            "{}: {} ({})",
            group.first().severity.name(),
            group.first().summary,
            group.findings.len()
        )
    })));
    blocks.push(table(
        ["cluster", "read as", "result"],
        report.cluster_rows(),
    ));
    if report.audit.is_preflight() {
        let shoot = |shoot: &crate::families::ShootVerdict| {
            [
                shoot.title(),
                shoot.verdict.name().into(),
                shoot.errors.join(", "),
                shoot.warnings.join(", "),
                shoot.skipped.join(", "),
            ]
        };
        blocks.push(table(
            ["shoot", "verdict", "errors", "warnings", "skipped"],
            report.listed_shoots().map(shoot),
        ));
        blocks.push(format!(
            "A go does not cover {}.",
            crate::families::not_covered().join(", or ")
        ));
    }
    groups
        .iter()
        .for_each(|group| blocks.extend(finding_group(report, group)));

    let gaps = report.gaps().into_iter().map(|gap| {
        format!(
            "{} ({}): {}",
            gap.rules.join(", "),
            some_of(&gap.scopes, 12),
            gap.reason
        )
    });
    let accepted = report.audit.accepted.iter().map(|accepted| {
        format!(
            "{} on {}: {}",
            accepted.finding.rule,
            accepted.finding.object.title(),
            accepted.why()
        )
    });
    for (title, items) in [
        ("Could not be read", list(report.problem_lines())),
        ("Skipped", list(gaps)),
        ("Accepted", list(accepted)),
    ] {
        blocks.extend((!items.is_empty()).then(|| format!("## {title}\n\n{items}")));
    }
    blocks.push(report.totals());
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn finding_group(report: &Report, group: &Group) -> Vec<String> {
    let first = group.first();
    let mut blocks = vec![
        format!("## {}: `{}`", first.severity.name(), first.rule),
        plain(&first.summary),
    ];
    for part in group.by_differences() {
        let on = |cluster: &str| {
            if report.world.clusters.len() > 1 {
                format!("{cluster}: ")
            } else {
                String::new()
            }
        };
        blocks.push(list(part.findings.iter().map(|finding| {
            format!(
                "{}{}",
                on(&finding.object.cluster),
                located(&finding.object)
            )
        })));
        let [expected, actual] = part.sides();
        blocks.extend(
            (!part.first().differences.is_empty())
                .then(|| table(["field", expected, actual], part.rows())),
        );
    }
    blocks.push(format!(
        "**What happens next.** {}",
        plain(&first.consequence)
    ));
    blocks.push(format!(
        "**What to do.** {}",
        plain(&first.remedy.replace('`', ""))
    ));
    for fix in &first.fixes {
        blocks.push(format!(
            "**Fix `{}`{}.** {}",
            fix.strategy,
            tags(fix),
            plain(&fix.description)
        ));
        blocks.push(code(&report.fix_command(group, fix)));
    }
    blocks
}
