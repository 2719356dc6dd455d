//! Chooses the format.

use super::timeline::Timeline;
use super::{html, json, markdown, text, tools};
use crate::change::diff::Diff;
use crate::model::World;
use crate::report::stream::{write_json, write_yaml};
use crate::report::{Form, Format, Report};
use std::io::{self, Write};

/// `report` is that of the diff's audit of NEW, with the diff's exit status.
pub fn write(
    diff: &Diff,
    old: &World,
    report: &Report,
    form: Form,
    out: &mut dyn Write,
) -> io::Result<()> {
    let timeline = || Timeline::of(diff, old, report);
    // The tables of an audit say how NEW stands, which is not the question.
    let form = Form {
        is_quiet: true,
        ..form
    };
    let text = match form.format {
        Format::Json => return write_json(out, &json::Document::of(diff, report)),
        Format::Yaml => return write_yaml(out, &json::Document::of(diff, report)),
        Format::Sarif => return write_json(out, &tools::sarif(diff, report)),
        Format::Name => return report.write(form, out),
        Format::Text => text::render(&timeline(), report, form),
        Format::Markdown => markdown::render(&timeline(), report, form),
        Format::Html => html::render(&timeline(), report).map_err(io::Error::other)?,
        Format::Junit => tools::junit(diff, report).map_err(io::Error::other)?,
        Format::Prometheus => tools::prometheus(diff, report),
    };
    out.write_all(text.as_bytes())
}
