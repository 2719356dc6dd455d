//! A diff for a terminal: the answer, then each edit in its time, with the machines that it cost.

use super::timeline::{EditRow, MachineRow, Timeline};
use crate::model::Action;
use crate::report::telling::MOST_LISTED;
use crate::report::text::page::{Aligned, BOLD, DIM, GREEN, PLAIN, Page, RED};
use crate::report::text::{asides, below_the_answer, sign, style_of_tone};
use crate::report::{Form, Report};

/// How many fields of one edit are listed. `-o json` has them all.
const MOST_FIELDS: usize = 20;

pub fn render(timeline: &Timeline, report: &Report, form: Form) -> String {
    let mut page = Page::new(form.width);
    page.paragraph(0, &timeline.headline, style_of_tone(timeline.tone));
    let listed = timeline.listed();
    for row in &listed {
        page.gap();
        edit(&mut page, row);
    }
    page.gap();
    page.more(2, timeline.edits.len(), listed.len());
    if !timeline.unexplained.is_empty() {
        page.gap();
        page.paragraph(2, "No edit in the input explains these:", BOLD);
    }
    machines(&mut page, &timeline.unexplained);
    asides(&mut page, &timeline.asides);
    page.gap();
    below_the_answer(&mut page, report, &timeline.digest(report), form);
    page.gap();
    page.paragraph(0, &timeline.closing.join(" "), DIM);
    page.finish().trim_end().to_owned() + "\n"
}

fn edit(page: &mut Page, row: &EditRow) {
    let sign = sign(row.outcome);
    let (author, objects) = (row.author(), row.some_objects());
    if author.is_empty() {
        page.hanging(sign, 4, &objects, BOLD);
    } else {
        page.hanging(sign, 4, &author, PLAIN);
        page.paragraph(4, &objects, BOLD);
    }
    let fields = row.fields.iter().take(MOST_FIELDS).map(|field| Aligned {
        name: &field.name,
        text: format!("{} -> {}", field.before, field.after),
        style: PLAIN,
    });
    page.aligned(6, &Vec::from_iter(fields));
    page.more(6, row.fields.len(), MOST_FIELDS);
    machines(page, &row.machines);
}

fn machines(page: &mut Page, rows: &[MachineRow]) {
    let (listed, rest) = rows.split_at(rows.len().min(MOST_LISTED));
    for row in listed {
        pool(page, row);
    }
    page.more(4, rest.iter().map(|row| row.names.len()).sum(), 0);
}

fn pool(page: &mut Page, row: &MachineRow) {
    let style = if row.action == Action::Create {
        GREEN
    } else {
        RED
    };
    let label = format!("    {}", row.word());
    page.hanging((&label, style), label.len() + 1, &row.what_and_why(), PLAIN);
    for name in row.names.iter().take(MOST_LISTED) {
        page.line(&format!("      {name}"));
    }
    page.more(6, row.names.len(), MOST_LISTED);
}
