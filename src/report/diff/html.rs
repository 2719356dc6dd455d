//! A diff as one page: the audit's, with the timeline at its top. The template escapes every value.

use super::timeline::Timeline;
use crate::report::{Report, html};
use askama::Template;

#[derive(Template)]
#[template(path = "diff/timeline.html")]
struct Lead<'t> {
    timeline: &'t Timeline,
    notes: &'t [String],
}

pub fn render(timeline: &Timeline, report: &Report) -> askama::Result<String> {
    let notes = &report.audit.notes;
    let lead = Lead { timeline, notes }.render()?;
    html::render_after(&lead, &timeline.digest(report), report, true)
}
