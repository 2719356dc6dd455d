//! Chooses the format.

use super::outlook::Outlook;
use super::{html, json, junit, markdown, sarif, text};
use crate::change::Plan;
use crate::model::printable::pretty;
use crate::report::{Format, Report};
use crate::source::text::yaml::write as yaml;

/// `report` is that of the plan's audit, with the plan's exit status.
pub fn render(
    plan: &Plan,
    report: &Report,
    format: Format,
    width: usize,
) -> anyhow::Result<String> {
    let outlook = || Outlook::of(plan, report);
    Ok(match format {
        Format::Text => text::render(&outlook(), width),
        Format::Json => pretty(&json::Document::of(plan, report))?,
        Format::Yaml => yaml::to_string(&json::Document::of(plan, report))?,
        Format::Markdown => markdown::render(&outlook()),
        Format::Html => html::render(&outlook())?,
        Format::Sarif => pretty(&sarif::log(plan, report))?,
        Format::Junit => junit::render(plan, report)?,
        other => report.render(other, width)?,
    })
}
