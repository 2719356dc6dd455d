//! Lines for a terminal. Every text passes through `printable` here, so nothing from the input takes effect.

use crate::model::Severity;
use crate::model::printable::printable;
use anstyle::{AnsiColor, Style};
use comfy_table::{ContentArrangement, Table, presets};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// The width of the column of labels under a heading.
const LABELS: usize = 10;

pub fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
        Severity::Info => CYAN.bold(),
    }
}

pub struct Page {
    text: String,
    width: usize,
}

impl Page {
    pub fn new(width: usize) -> Page {
        Page {
            text: String::new(),
            width,
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Wraps the text under itself, after a label that fills `indent` columns. Words are never split: they may be
    /// paths to copy.
    pub fn hanging(
        &mut self,
        (label, label_style): (&str, Style),
        indent: usize,
        text: &str,
        style: Style,
    ) {
        let options = textwrap::Options::new(self.width.saturating_sub(indent).max(20))
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        let mut label = printable(label).into_owned();
        for line in textwrap::wrap(&printable(text), options) {
            let padding = " ".repeat(indent.saturating_sub(label.chars().count()));
            let styled = if label.is_empty() {
                String::new()
            } else {
                format!("{label_style}{label}{label_style:#}")
            };
            self.text
                .push_str(&format!("{styled}{padding}{style}{line}{style:#}\n"));
            label.clear();
        }
    }

    pub fn paragraph(&mut self, indent: usize, text: &str, style: Style) {
        self.hanging(("", PLAIN), indent, text, style);
    }

    pub fn heading(&mut self, label: &str, style: Style, text: &str) {
        self.hanging((label, style), label.len() + 2, text, BOLD);
    }

    pub fn labelled(&mut self, label: &str, text: &str) {
        self.hanging((&format!("  {label}"), BOLD), LABELS, text, PLAIN);
    }

    pub fn line(&mut self, text: &str) {
        self.text.push_str(&format!("{}\n", printable(text)));
    }

    /// On one line, however long, so that it can be copied.
    pub fn command(&mut self, command: &str) {
        self.text.push_str(&format!(
            "{:LABELS$}{CYAN}{}{CYAN:#}\n",
            "",
            printable(command)
        ));
    }

    /// Fields with two values each: as a table if they fit, and else one below the other.
    pub fn values(&mut self, sides: [&str; 2], rows: &[[String; 3]]) {
        let header = ["field", sides[0], sides[1]];
        let widest = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .chain([header[column].len()])
                .max()
        };
        if 4 + (0..3)
            .filter_map(widest)
            .map(|width| width + 2)
            .sum::<usize>()
            <= self.width
        {
            return self.table(4, header, rows);
        }
        let indent = 8 + sides.iter().map(|side| side.len()).max().unwrap_or(0);
        for [field, values @ ..] in rows {
            match field
                .split_once("[\"")
                .filter(|_| 4 + field.chars().count() > self.width)
            {
                Some((map, key)) => [map, &format!("[\"{key}")]
                    .iter()
                    .for_each(|part| self.paragraph(4, part, PLAIN)),
                None => self.paragraph(4, field, PLAIN),
            }
            for (side, value) in sides.iter().zip(values) {
                self.hanging((&format!("      {side}"), DIM), indent, value, PLAIN);
            }
        }
    }

    fn table<const N: usize>(&mut self, indent: usize, header: [&str; N], rows: &[[String; N]]) {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .force_no_tty()
            .set_content_arrangement(ContentArrangement::Dynamic);
        table
            .set_width(
                self.width
                    .saturating_sub(indent)
                    .try_into()
                    .unwrap_or(u16::MAX),
            )
            .set_header(header);
        table.add_rows(
            rows.iter()
                .map(|row| row.iter().map(|cell| printable(cell).into_owned())),
        );
        table
            .column_iter_mut()
            .for_each(|column| _ = column.set_padding((0, 2)));
        for (number, line) in table.lines().enumerate() {
            let style = if number == 0 { DIM } else { PLAIN };
            self.text.push_str(&format!(
                "{:indent$}{style}{}{style:#}\n",
                "",
                line.trim_end()
            ));
        }
    }
}
