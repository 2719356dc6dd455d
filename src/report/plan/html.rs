//! A plan as one page to attach to a change request. The template escapes every value.

use super::outlook::Outlook;
use crate::report::html;
use askama::Template;

#[derive(Template)]
#[template(path = "plan/page.html")]
struct Page<'o> {
    outlook: &'o Outlook,
    lists: [Listed<'o>; 5],
}

/// A section of plain lines.
struct Listed<'o> {
    title: &'static str,
    lines: &'o [String],
}

pub fn render(outlook: &Outlook) -> askama::Result<String> {
    let listed = |title, lines| Listed { title, lines };
    let page = Page {
        outlook,
        lists: [
            listed("Resolved", &outlook.resolved),
            listed("Accepted", &outlook.accepted),
            listed("Skipped", &outlook.gaps),
            listed("Notes", &outlook.notes),
            listed("Read", &outlook.sources),
        ],
    };
    html::finish(&page)
}
