//! A report to paste into a ticket: the answer first, and equal findings merged.

use super::digest::{Aside, Compared, Digest, limits_of_a_go, some_lines};
use super::gaps::Gap;
use super::telling::{Brief, MOST_LISTED, Named, Telling};
use super::{Form, Report};
use crate::model::printable::{count, printable};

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
fn code(commands: &[String]) -> String {
    let lines = Vec::from_iter(commands.iter().map(|command| printable(command))).join("\n");
    let longest = lines.split(|c| c != '`').map(str::len).fold(2, usize::max);
    let fence = "`".repeat(longest + 1);
    format!("{fence}sh\n{lines}\n{fence}")
}

pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    grid(&header, rows)
}

fn grid(
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = impl AsRef<[String]>>,
) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let mut lines = vec![
        line(header.iter().map(|head| plain(head.as_ref())).collect()),
        line(vec!["---".to_owned(); header.len()]),
    ];
    for row in rows {
        lines.push(line(row.as_ref().iter().map(|cell| plain(cell)).collect()));
    }
    lines.join("\n")
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    items
        .into_iter()
        .map(|item| format!("- {}", plain(&item)))
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn render(report: &Report, form: Form) -> String {
    let digest = Digest::of(report);
    let mut blocks = vec![format!("### {}", plain(&digest.answer.text))];
    blocks.extend(below_the_answer(report, &digest, form));
    finish(blocks)
}

/// The document, less the blocks that are empty.
pub(super) fn finish(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// Some of the blocks may be empty.
pub(super) fn below_the_answer(report: &Report, digest: &Digest, form: Form) -> Vec<String> {
    let mut blocks = Vec::new();
    let progress = some_lines(&digest.progress(report)).into_iter();
    blocks.push(list(progress.map(|line| format!("Progress: {line}"))));
    let problems = list(digest.problems.iter().chain(&digest.hindered).cloned());
    blocks.push(section("Could not be used", vec![problems]));

    let (full, others) = report.tell(&digest.messages);
    blocks.extend(full.iter().flat_map(message));
    blocks.push(briefs("More of the same rules", &others));
    blocks.push(briefs(
        "Known from the last run",
        &report.briefs(&digest.standing),
    ));
    blocks.extend(report.asides(MOST_LISTED).iter().map(aside));
    if !form.is_quiet {
        let tables = digest.compared(report);
        blocks.push(section(
            "What was compared",
            tables.iter().flat_map(compared).collect(),
        ));
    }
    let gaps = digest.gaps.iter().flat_map(|gap| not_checked(report, gap));
    let left_out = report.left_out().map(|sentence| plain(&sentence));
    blocks.push(section("Not checked", gaps.chain(left_out).collect()));
    blocks.push(cleared(&digest.cleared(report), form));
    blocks.push(what_was_read(report, digest));
    blocks
}

/// Empty if its blocks are.
pub(super) fn section(title: &str, mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    if blocks.is_empty() {
        return String::new();
    }
    format!("#### {title}\n\n{}", blocks.join("\n\n"))
}

pub(super) fn aside(aside: &Aside) -> String {
    section(aside.title, vec![list(some_lines(&aside.lines))])
}

fn message(telling: &Telling) -> Vec<String> {
    let mut heading = format!("#### {}: `{}`", telling.label, telling.rules);
    if !telling.aside.is_empty() {
        heading += &format!(" ({})", telling.aside);
    }
    let mut blocks = vec![heading, plain(&(telling.summaries.join(". ") + "."))];
    let located = |object: &Named| match &object.place {
        Some(place) => format!("{} ({place})", object.title),
        None => object.title.clone(),
    };
    for block in &telling.blocks {
        blocks.push(list(block.objects.iter().map(located)));
        if !block.rows.is_empty() {
            blocks.push(grid(&telling.header, &block.rows));
        }
    }
    blocks.extend(telling.rest.as_deref().map(plain));
    for advice in &telling.advice {
        if telling.advice.len() > 1 {
            blocks.push(format!("##### `{}`", advice.rule));
        }
        let prose = |text: &str| plain(&text.replace('`', ""));
        for consequence in &advice.consequences {
            blocks.push(format!("**What will happen.** {}", prose(consequence)));
        }
        blocks.push(format!("**What to do.** {}", prose(&advice.remedy)));
        for (position, fix) in advice.fixes.iter().enumerate() {
            let label = if position == 0 { "Fix" } else { "Or" };
            blocks.push(format!(
                "**{label}: {}.** {}",
                fix.name,
                plain(&fix.description)
            ));
            blocks.push(code(std::slice::from_ref(&fix.command)));
        }
    }
    blocks
}

fn briefs(title: &str, briefs: &[Brief]) -> String {
    let line = |brief: &Brief| format!("{}: {}", brief.label, brief.text);
    section(title, vec![list(briefs.iter().map(line))])
}

fn compared(table: &Compared) -> Vec<String> {
    let mut blocks = Vec::from_iter(table.captions.iter().map(|caption| plain(caption)));
    if !table.rows.is_empty() {
        blocks.push(grid(table.columns, table.rows));
    }
    if table.more > 0 {
        blocks.push(format!("And {} more.", table.more));
    }
    blocks
}

fn not_checked(report: &Report, gap: &Gap) -> Vec<String> {
    let (reason, mut what) = (&gap.reason, gap.question());
    if report.has_many_scopes() && !gap.scopes.is_empty() {
        what += &format!(
            ", for {}",
            report.scopes_in_words(&gap.scopes, report.most_named())
        );
    }
    let why = format!("{}. {}", reason.what, reason.how.replace('`', ""));
    let mut blocks = vec![format!(
        "**Not checked:** {}. **Why:** {}",
        plain(&what),
        plain(&why)
    )];
    if !reason.commands.is_empty() {
        blocks.push(code(&reason.commands));
    }
    blocks
}

fn cleared(tables: &[Compared], form: Form) -> String {
    if tables.is_empty() {
        return String::new();
    }
    let mut blocks = Vec::new();
    for table in tables {
        blocks.push(list(table.captions.iter().cloned()));
        if !form.is_quiet {
            blocks.push(grid(table.columns, table.rows));
        }
    }
    blocks.push(plain(&limits_of_a_go()));
    let shoots = tables.iter().map(|table| table.captions.len()).sum();
    section(&format!("go: {}", count(shoots, "shoot")), blocks)
}

fn what_was_read(report: &Report, digest: &Digest) -> String {
    if !digest.has_judged && report.world.stored_objects().next().is_none() {
        return String::new();
    }
    let rows = report.cluster_rows().into_iter().map(|row| {
        let name = row.cluster.name.to_string();
        [name, report.describe(row.cluster), row.result]
    });
    let mut blocks = vec![table(["cluster", "read as", "result"], rows)];
    if digest.has_judged {
        blocks.push(report.totals());
    }
    section("What was read", blocks)
}
