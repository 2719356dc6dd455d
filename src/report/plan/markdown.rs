//! A plan as a pull request comment: the answer, a table of effects, and the fields folded away.

use super::outlook::{ChangeRow, EffectRow, FieldRow, FindingRow, Outlook};
use crate::change::Outcome;
use crate::model::printable::count;
use crate::report::markdown::{list, plain, table};

/// GitHub takes 65,536 characters for a comment. Each long section has its share of them.
const SECTION_BYTES: usize = 12_000;
const LONGEST_VALUE: usize = 300;

pub fn render(outlook: &Outlook) -> String {
    let mut blocks = vec![format!("### {}", plain(&outlook.headline))];
    if !outlook.effects.is_empty() {
        let header = ["action", "when", "what", "machines", "why"];
        blocks.push(capped(table(header, outlook.effects.iter().map(effect))));
    }
    let refused = outlook
        .changes
        .iter()
        .filter(|row| row.outcome == Outcome::Refused);
    let refused = refused.map(|row| {
        format!(
            "{}: {}",
            row.title,
            row.reason.as_deref().unwrap_or_default()
        )
    });
    let findings: Vec<String> = outlook.findings.iter().map(finding).collect();
    let sections = [
        ("Could not be read", list(outlook.problems.clone())),
        ("Refused", list(refused)),
        ("Findings that the change brings", findings.join("\n")),
        ("Resolved", list(outlook.resolved.clone())),
    ];
    for (title, body) in sections {
        if !body.is_empty() {
            blocks.push(format!("**{title}**\n\n{}", capped(body)));
        }
    }
    if !outlook.changes.is_empty() {
        let changes: Vec<String> = outlook.changes.iter().map(change).collect();
        let summary = format!("{} changed", count(changes.len(), "object"));
        blocks.push(folded(&summary, changes.join("\n\n")));
    }
    let skipped = outlook.gaps.iter().map(|gap| format!("Skipped {gap}"));
    let accepted = outlook
        .accepted
        .iter()
        .map(|known| format!("Accepted {known}"));
    let read = outlook
        .sources
        .iter()
        .map(|source| format!("Read {source}"));
    let about = list(
        read.chain(outlook.notes.clone())
            .chain(skipped)
            .chain(accepted),
    );
    if !about.is_empty() {
        blocks.push(folded("What was read, and what was not", about));
    }
    blocks.extend(outlook.closing.iter().map(|line| plain(line)));
    blocks.join("\n\n") + "\n"
}

fn effect(row: &EffectRow) -> [String; 5] {
    [
        row.word().into(),
        row.timing(),
        row.objects.clone(),
        row.machines.clone(),
        row.summary.clone(),
    ]
}

fn finding(row: &FindingRow) -> String {
    let said = format!(
        "{}: {}. {} {}",
        row.objects,
        row.summary,
        row.consequence,
        row.remedy.replace('`', "")
    );
    format!(
        "- **{}** `{}` on {}",
        row.severity.name(),
        row.rule,
        plain(&said)
    )
}

fn change(row: &ChangeRow) -> String {
    let place = row.place.as_ref().map(|place| format!(" ({place})"));
    let reason = row.reason.as_ref().map(|reason| format!(": {reason}"));
    let line = format!(
        "{}{}{}",
        row.title,
        place.unwrap_or_default(),
        reason.unwrap_or_default()
    );
    let head = format!("**{}** {}", row.word(), plain(&line));
    if row.fields.is_empty() {
        return head;
    }
    let cells = |field: &FieldRow| {
        [
            field.name.clone(),
            short(field.before()),
            short(field.after()),
            field.mark().into(),
        ]
    };
    let fields = table(
        ["field", "before", "after", "effect"],
        row.fields.iter().map(cells),
    );
    format!("{head}\n\n{fields}")
}

fn short(value: &str) -> String {
    match value.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value.to_owned(),
    }
}

fn folded(summary: &str, body: String) -> String {
    format!(
        "<details><summary>{summary}</summary>\n\n{}\n\n</details>",
        capped(body)
    )
}

/// Ends a section at a line, and says so.
fn capped(section: String) -> String {
    if section.len() <= SECTION_BYTES {
        return section;
    }
    let head = &section[..section.floor_char_boundary(SECTION_BYTES)];
    let lines = head.rsplit_once('\n').map_or("", |(lines, _)| lines);
    format!("{lines}\n\nThere is more than a comment holds. The other formats have it all.")
}
