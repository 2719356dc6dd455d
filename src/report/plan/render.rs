//! Chooses the format.

use super::outlook::Outlook;
use super::{html, json, junit, markdown, prometheus, sarif, text};
use crate::change::Plan;
use crate::report::stream::{write_json, write_yaml};
use crate::report::{Form, Format, Report};
use std::io::{self, Write};

/// `report` is that of the plan's audit, with the plan's exit status.
pub fn write(plan: &Plan, report: &Report, form: Form, out: &mut dyn Write) -> io::Result<()> {
    let outlook = || Outlook::of(plan, report);
    let text = match form.format {
        Format::Json => return write_json(out, &json::Document::of(plan, report)),
        Format::Yaml => return write_yaml(out, &json::Document::of(plan, report)),
        Format::Sarif => return write_json(out, &sarif::log(plan, report)),
        Format::Name => return report.write(form, out),
        Format::Text => text::render(&outlook(), report, form.width),
        Format::Markdown => markdown::render(&outlook()),
        Format::Html => html::render(&outlook()).map_err(io::Error::other)?,
        Format::Junit => junit::render(plan, report).map_err(io::Error::other)?,
        Format::Prometheus => prometheus::render(plan, report),
    };
    out.write_all(text.as_bytes())
}
