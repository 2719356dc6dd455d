//! Chooses the format of an audit or a preflight.

use super::format::{Form, Format};
use super::outcome::Report;
use super::{html, json, junit, markdown, prometheus, sarif, stream, text};
use crate::model::printable::printable;
use std::io::{self, Write};

impl Report<'_> {
    /// Text comes with colour, which the stream that it is written to may strip.
    pub fn write(&self, form: Form, out: &mut dyn Write) -> io::Result<()> {
        let text = match form.format {
            Format::Json => return stream::write_json(out, &json::Document::of(self)),
            Format::Yaml => return json::Document::of(self).write_yaml(out),
            Format::Sarif => return sarif::write(self, out),
            Format::Text => text::render(self, form),
            Format::Markdown => markdown::render(self, form),
            Format::Html => html::render(self, form.is_quiet).map_err(io::Error::other)?,
            Format::Junit => junit::render(self).map_err(io::Error::other)?,
            Format::Prometheus => prometheus::of_audit(self).finish(),
            Format::Name => self
                .listed_shoots()
                .map(|shoot| format!("{}\n", printable(&shoot.title())))
                .collect(),
        };
        out.write_all(text.as_bytes())
    }
}
