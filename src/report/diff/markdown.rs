//! A diff to paste into a ticket.

use super::timeline::{EditRow, MachineRow, Timeline};
use crate::model::printable::some_of;
use crate::report::digest::some_lines;
use crate::report::markdown::{aside, below_the_answer, finish, list, plain, section, table};
use crate::report::telling::MOST_LISTED;
use crate::report::{Form, Report};

pub fn render(timeline: &Timeline, report: &Report, form: Form) -> String {
    let mut blocks = vec![format!("### {}", plain(&timeline.headline))];
    let listed = timeline.listed();
    let mut edits: Vec<String> = listed.iter().flat_map(|row| edit(row)).collect();
    if listed.len() < timeline.edits.len() {
        let more = timeline.edits.len() - listed.len();
        edits.push(format!(
            "And {more} more, which the HTML and JSON reports have."
        ));
    }
    blocks.push(section("Edits", edits));
    blocks.push(section(
        "Machines that no edit in the input explains",
        vec![machines(&timeline.unexplained)],
    ));
    blocks.extend(timeline.asides.iter().map(aside));
    blocks.extend(below_the_answer(report, &timeline.digest(report), form));
    let limits = timeline.closing.iter().chain(&report.audit.notes);
    blocks.push(section("What this rests on", vec![list(limits.cloned())]));
    finish(blocks)
}

fn edit(row: &EditRow) -> Vec<String> {
    let mut head = format!("**{}** {}", row.word(), plain(&row.some_objects()));
    if !row.author().is_empty() {
        head += &format!(" ({})", plain(&row.author()));
    }
    let mut blocks = vec![head];
    if !row.fields.is_empty() {
        let fields = row.fields.iter();
        let rows = fields.map(|own| [&own.name, &own.before, &own.after].map(String::clone));
        blocks.push(table(["field", "before", "after"], rows));
    }
    blocks.push(machines(&row.machines));
    blocks
}

fn machines(rows: &[MachineRow]) -> String {
    let lines = rows.iter().map(|row| {
        let names = some_of(&row.names, MOST_LISTED);
        format!("{} {}: {names}", row.word(), row.what_and_why())
    });
    list(some_lines(&Vec::from_iter(lines)))
}
