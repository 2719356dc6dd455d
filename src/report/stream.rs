//! Writes JSON and YAML as they are made, so that a large report is never in memory as a whole.

use crate::model::printable::inert_json;
use crate::source::text::yaml::write as yaml;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::io::{self, Write};

/// A list whose items are each made when they are written, and dropped afterwards.
pub struct Each<'i, T>(Box<dyn Fn() -> Box<dyn Iterator<Item = T> + 'i> + 'i>);

impl<'i, T: 'static> Each<'i, T> {
    pub fn new<I: Iterator<Item = T> + 'i>(items: impl Fn() -> I + 'i) -> Each<'i, T> {
        Each(Box::new(move || Box::new(items())))
    }

    pub fn items(&self) -> impl Iterator<Item = T> + 'i {
        (self.0)()
    }
}

impl<'i, T: 'static> Default for Each<'i, T> {
    fn default() -> Self {
        Each::new(std::iter::empty)
    }
}

impl<T: Serialize + 'static> Serialize for Each<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.items())
    }
}

/// Indented, and nothing in it takes effect on a terminal.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Inert(out), value)?;
    out.write_all(b"\n")
}

pub fn write_yaml(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    out.write_all(yaml::to_string(value)?.as_bytes())
}

/// One key of a YAML document, with a list that is written item by item.
pub fn write_yaml_list<T: Serialize + 'static>(
    out: &mut dyn Write,
    key: &str,
    list: &Each<T>,
) -> io::Result<()> {
    let mut items = list.items().peekable();
    if items.peek().is_none() {
        return write_yaml(out, &json!({key: Value::Array(Vec::new())}));
    }
    writeln!(out, "{key}:")?;
    items.try_for_each(|item| write_yaml(out, &[item]))
}

/// For serde_json, which never writes a part of a character.
struct Inert<'o>(&'o mut dyn Write);

impl Write for Inert<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const DELETE: u8 = 0x7f;
        if bytes.iter().all(|byte| *byte < DELETE) {
            self.0.write_all(bytes)?;
        } else {
            let text = inert_json(&String::from_utf8_lossy(bytes));
            self.0.write_all(text.as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
