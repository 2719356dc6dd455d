//! Lines for a terminal. Every text passes through `printable` here, so nothing from the input takes effect.

use crate::model::Severity;
use crate::model::printable::printable;
use crate::report::words::and_more;
use anstyle::{AnsiColor, Style};
use comfy_table::{ColumnConstraint, ContentArrangement, Table, Width, presets};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// The width of the column of labels under a heading.
const LABELS: usize = 10;
/// The space between the columns of a table.
const GUTTER: usize = 2;

pub fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
        Severity::Info => CYAN.bold(),
    }
}

/// Text that is laid out as it is added.
pub struct Page {
    text: String,
    width: usize,
}

/// A field's name, and what stands beside it.
pub struct Aligned<'n> {
    pub name: &'n str,
    pub text: String,
    pub style: Style,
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

    /// Words are never split: they may be paths to copy.
    fn wrapped(&self, indent: usize, text: &str) -> Vec<String> {
        let options = textwrap::Options::new(self.width.saturating_sub(indent).max(20))
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        let text = printable(text);
        let lines = textwrap::wrap(&text, options).into_iter();
        lines.map(String::from).collect()
    }

    /// Wraps the text under itself, after a label that fills `indent` columns.
    pub fn hanging(
        &mut self,
        (label, label_style): (&str, Style),
        indent: usize,
        text: &str,
        style: Style,
    ) {
        let mut label = printable(label).into_owned();
        for line in self.wrapped(indent, text) {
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

    /// A sentence whose first words stand out.
    pub fn lead_in(&mut self, (words, style): (&str, Style), text: &str) {
        let lines = self.wrapped(2, &format!("{words} {text}"));
        for (number, line) in lines.iter().enumerate() {
            match line.strip_prefix(words) {
                Some(rest) if number == 0 => {
                    self.text += &format!("{style}{words}{style:#}{rest}\n")
                }
                _ => self.text += &format!("  {line}\n"),
            }
        }
    }

    /// An entry of a list, whose further lines are set in.
    pub fn item(&mut self, text: &str, style: Style) {
        for (number, line) in self.wrapped(4, text).iter().enumerate() {
            let indent = if number == 0 { 2 } else { 4 };
            self.text += &format!("{:indent$}{style}{line}{style:#}\n", "");
        }
    }

    /// An object and where it was read, on one line if they fit.
    pub fn placed(&mut self, title: &str, place: Option<&str>) {
        let (title, place) = (printable(title), printable(place.unwrap_or_default()));
        if !place.is_empty() && 4 + title.chars().count() + place.chars().count() <= self.width {
            self.text += &format!("  {BOLD}{title}{BOLD:#}  {DIM}{place}{DIM:#}\n");
            return;
        }
        self.paragraph(2, &title, BOLD);
        if !place.is_empty() {
            self.paragraph(4, &place, DIM);
        }
    }

    /// The texts start in one column. That of a long name goes below it.
    pub fn aligned(&mut self, indent: usize, rows: &[Aligned]) {
        let length = |row: &Aligned| printable(row.name).chars().count();
        let short = rows
            .iter()
            .map(length)
            .filter(|length| *length < self.width / 2);
        let column = short.max().unwrap_or(0);
        for row in rows {
            if length(row) > column {
                self.paragraph(indent, row.name, PLAIN);
                self.paragraph(indent + GUTTER, &row.text, row.style);
            } else {
                let label = format!("{:indent$}{}", "", row.name);
                self.hanging(
                    (&label, PLAIN),
                    indent + column + GUTTER,
                    &row.text,
                    row.style,
                );
            }
        }
    }

    /// Counts what a list left out.
    pub fn more(&mut self, indent: usize, all: usize, listed: usize) {
        if all > listed {
            self.paragraph(indent, &and_more(all - listed), DIM);
        }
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

    /// Fields with several values each: as a table if they fit, and else one below the other.
    pub fn values(&mut self, header: &[impl AsRef<str>], rows: &[impl AsRef<[String]>]) {
        let header: Vec<&str> = header.iter().map(AsRef::as_ref).collect();
        if 4 + natural_width(&header, rows) <= self.width + GUTTER {
            return self.table(4, &header, rows);
        }
        let sides = header.get(1..).unwrap_or_default();
        let indent = 8 + sides.iter().map(|side| side.len()).max().unwrap_or(0);
        for (field, values) in rows.iter().filter_map(|row| row.as_ref().split_first()) {
            match field.split_once("[\"") {
                Some((map, key)) if 4 + field.chars().count() > self.width => {
                    self.paragraph(4, map, PLAIN);
                    self.paragraph(4, &format!("[\"{key}"), PLAIN);
                }
                _ => self.paragraph(4, field, PLAIN),
            }
            for (side, value) in sides.iter().zip(values) {
                self.hanging((&format!("      {side}"), DIM), indent, value, PLAIN);
            }
        }
    }

    /// Cells wrap between words. One long word makes the table wider than the page.
    pub fn table(&mut self, indent: usize, header: &[&str], rows: &[impl AsRef<[String]>]) {
        let cells =
            |row: &[String]| Vec::from_iter(row.iter().map(|cell| printable(cell).into_owned()));
        let rows: Vec<Vec<String>> = rows.iter().map(|row| cells(row.as_ref())).collect();
        let columns = |number: usize| u16::try_from(number).unwrap_or(u16::MAX);
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .force_no_tty()
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(columns(self.width.saturating_sub(indent) + GUTTER))
            .set_header(header)
            .add_rows(&rows);
        for (position, column) in table.column_iter_mut().enumerate() {
            let own = rows.iter().filter_map(|row| row.get(position));
            let texts = own.map(String::as_str).chain(header.get(position).copied());
            let words = texts.flat_map(|text| text.split(' '));
            let longest = words.map(|word| word.chars().count()).max().unwrap_or(0);
            let least = Width::Fixed(columns(longest + GUTTER));
            column
                .set_padding((0, columns(GUTTER)))
                .set_constraint(ColumnConstraint::LowerBoundary(least));
        }
        for (number, line) in table.lines().enumerate() {
            let style = if number == 0 { DIM } else { PLAIN };
            self.text += &format!("{:indent$}{style}{}{style:#}\n", "", line.trim_end());
        }
    }
}

/// Of a table in which no cell wraps, with a gutter after each column.
fn natural_width(header: &[&str], rows: &[impl AsRef<[String]>]) -> usize {
    let widest = |(position, head): (usize, &&str)| {
        let cells = rows.iter().filter_map(|row| row.as_ref().get(position));
        let lengths = cells.map(|cell| printable(cell).chars().count());
        lengths.fold(head.len(), usize::max) + GUTTER
    };
    header.iter().enumerate().map(widest).sum()
}
