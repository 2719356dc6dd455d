//! A plan for a terminal: the answer, the changed fields, and what they set off.

use super::outlook::{ChangeRow, EffectRow, FieldRow, FindingRow, Outlook};
use crate::change::Outcome;
use crate::model::Action;
use crate::model::printable::count;
use crate::report::text::page::{
    Aligned, BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, style_of,
};
use crate::report::words::as_clause;
use crate::report::{Report, text};
use anstyle::Style;

/// How many objects are listed, and how many fields of each. `-o json` has them all.
const MOST_OBJECTS: usize = 40;
const MOST_FIELDS: usize = 20;
/// The column of labels at the end.
const LABELS: usize = 10;

pub fn render(outlook: &Outlook, report: &Report, width: usize) -> String {
    let mut page = Page::new(width);
    let verdict = [GREEN, RED, YELLOW][usize::from(outlook.status.min(2))];
    page.paragraph(0, &outlook.headline, verdict);
    page.gap();
    for problem in &outlook.problems {
        page.hanging(("problem", RED), LABELS, problem, PLAIN);
    }
    page.gap();
    for row in outlook.changes.iter().take(MOST_OBJECTS) {
        change(&mut page, row);
    }
    page.more(2, outlook.changes.len(), MOST_OBJECTS);
    if outlook.unchanged > 0 {
        page.paragraph(
            2,
            &format!("= {} unchanged", count(outlook.unchanged, "object")),
            DIM,
        );
    }
    page.gap();
    effects(&mut page, &outlook.effects);
    for row in &outlook.findings {
        page.gap();
        finding(&mut page, row);
    }
    text::gaps(&mut page, report, &report.gaps());
    page.gap();
    let lists = [
        ("resolved", GREEN, &outlook.resolved),
        ("accepted", DIM, &outlook.accepted),
        ("read", DIM, &outlook.sources),
    ];
    for (label, style, lines) in lists {
        for line in lines.iter().take(MOST_OBJECTS) {
            page.hanging((label, style), LABELS, line, PLAIN);
        }
        page.more(LABELS, lines.len(), MOST_OBJECTS);
    }
    if !outlook.closing.is_empty() {
        page.gap();
    }
    for line in &outlook.closing {
        page.paragraph(0, line, PLAIN);
    }
    page.finish()
}

fn change(page: &mut Page, row: &ChangeRow) {
    let place = row.place.as_ref().map(|place| format!("  ({place})"));
    page.hanging(
        text::sign(row.outcome),
        4,
        &format!("{}{}", row.title, place.unwrap_or_default()),
        BOLD,
    );
    match &row.reason {
        Some(reason) if row.outcome == Outcome::Refused => {
            page.hanging(("      refused", RED), 15, reason, PLAIN)
        }
        Some(reason) => page.paragraph(6, reason, DIM),
        None => {}
    }
    // What sets something off comes first, so that it is never among those left out.
    let mut fields: Vec<&FieldRow> = row.fields.iter().collect();
    fields.sort_by_key(|field| (field.action.is_none(), field.action));
    fields.truncate(MOST_FIELDS);
    let rows = fields.into_iter().map(|field| {
        let mut values = match &field.values {
            Some([before, after]) => format!("{before} -> {after}"),
            None => "(changed; not shown)".into(),
        };
        if field.action.is_some() {
            values += &format!("  <- {}", field.mark());
        }
        Aligned {
            name: &field.name,
            text: values,
            style: field.action.map_or(PLAIN, style_for),
        }
    });
    page.aligned(6, &Vec::from_iter(rows));
    page.more(6, row.fields.len(), MOST_FIELDS);
}

fn style_for(action: Action) -> Style {
    match action {
        Action::Replace | Action::Delete => RED,
        Action::Create => GREEN,
        Action::Update | Action::Ignore => CYAN,
        Action::Unknown => YELLOW,
    }
}

fn effects(page: &mut Page, rows: &[EffectRow]) {
    let column = rows.iter().map(|row| row.when.len()).max().unwrap_or(0);
    for row in rows {
        let label = format!("  {:9}{}", row.word(), row.when);
        let already = if row.already && row.action != Action::Unknown {
            " (already due)"
        } else {
            ""
        };
        let style = if row.already && !row.fails {
            DIM
        } else {
            style_for(row.action)
        };
        let indent = 11 + if column > 0 { column + 2 } else { 0 };
        page.hanging(
            (&label, style),
            indent,
            &format!("{}{already}: {}", row.objects, as_clause(&row.summary)),
            PLAIN,
        );
    }
}

fn finding(page: &mut Page, row: &FindingRow) {
    page.heading(row.severity.name(), style_of(row.severity), row.rule);
    page.paragraph(2, &format!("{}: {}", row.objects, row.summary), PLAIN);
    page.labelled("effect", &row.consequence);
    page.labelled("do", &row.remedy);
}
