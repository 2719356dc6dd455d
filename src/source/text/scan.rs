//! Cuts a text into documents and list items, and leaves out the prompts, prose and tables around
//! them. What looks like the remains of an object is never left out in silence.

use super::cursor::Cursor;
use super::decode::Decoder;
use super::defect::Defect;
use super::document::Document;
use super::fragment::Emit;
use super::lines::{self, Line, Shape};
use super::summary::Summary;
use super::{json_rest, json_scan};
use crate::model::Json;
use crate::source::budget::Budget;
use crate::source::error::ReadError;
use std::io::Read;

/// A longer document is taken for whole without a look, which would cost a second parse.
const LONGEST_REST: usize = 256 << 10;
/// A list in prose is indented no further.
const DEEPEST_BULLET: usize = 4;

/// With `split`, the items of a YAML list come one by one. Those of a JSON list always do.
pub fn scan(
    stream: &mut dyn Read,
    split: bool,
    emit: &mut Emit,
) -> (Summary, Result<(), ReadError>) {
    scan_within(&Budget::ample(), stream, split, emit)
}

pub(super) fn scan_within(
    budget: &Budget,
    stream: &mut dyn Read,
    split: bool,
    emit: &mut Emit,
) -> (Summary, Result<(), ReadError>) {
    let mut scanner = Scanner {
        cursor: Cursor::new(Decoder::new(stream), budget),
        summary: Summary::default(),
        split,
        above: None,
        awaits_head: true,
        code: None,
    };
    while !scanner.cursor.ahead().is_empty() {
        scanner.step(emit);
    }
    scanner.summary.bytes = scanner.cursor.offset() as u64;
    (scanner.summary, scanner.cursor.finish())
}

struct Scanner<'s> {
    cursor: Cursor<'s>,
    summary: Summary,
    split: bool,
    above: Option<Above>,
    /// No object has started since the start of the text, or since the last `---`.
    awaits_head: bool,
    /// The indentation of the line of code whose block is still open.
    code: Option<usize>,
}

/// The latest object in YAML, for as long as what comes next may be its rest.
struct Above {
    line: usize,
    indent: usize,
    /// The line after it.
    end: usize,
    /// The line of the fence that has closed it.
    fence: Option<usize>,
    /// Prose lies between it and `end`.
    ends_in_prose: bool,
}

impl Scanner<'_> {
    fn step(&mut self, emit: &mut Emit) {
        let cursor = &mut self.cursor;
        let ahead = cursor.ahead();
        let blank = ahead.len() - ahead.trim_ascii_start().len();
        if let Some(last) = memchr::memrchr(b'\n', &ahead[..blank]) {
            let lines = memchr::memchr_iter(b'\n', &ahead[..blank]).count();
            return cursor.advance(last + 1, lines, None);
        }
        let line = lines::classify(ahead);
        self.code = self.code.filter(|indent| line.indent > *indent);
        if self.code.is_none() && line.shape == Shape::Other && lines::opens_code(ahead) {
            self.code = Some(line.indent);
            return self.pass_over(&line);
        }
        let is_json_rest = || self.code.is_none() && json_rest::starts(ahead, &line);
        match line.shape {
            Shape::Blank => cursor.advance(blank, 0, None),
            Shape::Separator if ahead[line.indent..].starts_with(b"--- {") => {
                cursor.advance(line.indent + 4, 0, None);
            }
            Shape::Json => {
                cursor.advance(line.indent, 0, None);
                let start = cursor.line;
                let value = json_scan::value(cursor, emit);
                self.summary.has_kind |= value.has_kind;
                self.awaits_head &= !value.has_kind;
                if value.is_closed {
                    json_rest::look_past_value(cursor, &mut self.summary, start);
                }
            }
            Shape::Key(_) | Shape::Other | Shape::Close if is_json_rest() => {
                self.summary.has_foreign = true;
                let line = cursor.line;
                json_rest::take(cursor, emit);
                self.note_lost_head(line);
            }
            Shape::Key(_) if self.code.is_some() && ahead[line.indent..].starts_with(b"\"") => {
                self.summary.has_foreign = true;
                cursor.take_line(None);
            }
            Shape::Key(_) | Shape::Dash | Shape::Flow => self.document(line, emit),
            _ => self.pass_over(&line),
        }
    }

    fn note_lost_head(&mut self, line: usize) {
        if self.awaits_head {
            self.summary.headless.get_or_insert(line);
        }
    }

    fn pass_over(&mut self, line: &Line) {
        self.awaits_head |= line.shape == Shape::Separator;
        self.summary.notice(&mut self.cursor, &line.shape);
        if let Some(above) = &mut self.above {
            let is_prose = line.shape == Shape::Other && line.indent <= above.indent;
            if is_prose || (line.shape == Shape::Fence && above.fence.is_some()) {
                self.above = None;
            } else if line.shape == Shape::Fence {
                above.fence = Some(self.cursor.line);
            }
        }
        self.cursor.take_line(None);
    }

    fn document(&mut self, first: Line, emit: &mut Emit) {
        let mut document = Document::new(&self.cursor, first);
        let items: Option<&mut Emit> = if self.split { Some(emit) } else { None };
        document.read(&mut self.cursor, &mut self.summary, items);
        let is_typed = if matches!(document.opening, Shape::Key(_)) {
            document.has(b"kind") || document.has(b"apiVersion")
        } else {
            document.fragment.holds("apiVersion:")
        };
        self.summary.has_yaml = true;
        self.summary.has_kind |= is_typed;

        let line = document.fragment.line;
        if let Some(above) = &self.above
            && above.is_continued_by(&document)
        {
            self.summary
                .add_leftover(line, Defect::Parted, Some(above.line));
        } else if is_typed {
            self.above = Some(Above {
                line,
                indent: document.indent,
                end: self.cursor.line,
                fence: None,
                ends_in_prose: document.ends_in_prose,
            });
        } else if document.has_body() {
            self.note_lost_head(line);
        }
        self.awaits_head &= !is_typed;
        if document.ends_in_prose && (!is_typed || document.ends_apart) {
            self.above = None;
        }
        emit(document.fragment);
    }
}

impl Above {
    fn is_continued_by(&self, next: &Document) -> bool {
        let fragment = &next.fragment;
        let is_key = matches!(next.opening, Shape::Key(_));
        let may_be_a_bullet = !is_key && next.indent <= self.indent + DEEPEST_BULLET;
        if self.ends_in_prose {
            let is_typed = next.has(b"kind") || next.has(b"apiVersion");
            return self.end == fragment.line && next.has_body() && !is_typed;
        }
        if self
            .fence
            .is_some_and(|fence| fence + 1 != fragment.line || may_be_a_bullet)
        {
            return false;
        }
        let is_deeper = next.indent > self.indent;
        let opens_a_part =
            matches!(&next.opening, Shape::Key(key) if key == b"spec" || key == b"status");
        // A line that lost its indentation, and the lines below it.
        let is_joined = self.end == fragment.line
            && (is_key || next.opening == Shape::Flow)
            && fragment.text.trim_ascii().contains(&b'\n')
            && !(next.has(b"metadata") && next.has(b"apiVersion"))
            && !next.has(b"items");
        if !is_deeper && !is_joined {
            return opens_a_part && !next.has(b"kind");
        }
        if fragment.text.len() > LONGEST_REST {
            return is_key && !next.has(b"kind");
        }
        let Ok(parsed) = fragment.parse() else {
            return true;
        };
        let value = parsed.value.get(0).unwrap_or(&parsed.value);
        // A provider spec has a kind too, but no name.
        let is_named = value.has("metadata.name") || value.get("items").is_some();
        !value.has("kind") || (!is_named && (is_deeper || !value.has("apiVersion")))
    }
}
