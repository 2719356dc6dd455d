//! Cuts a text into documents and list items, and leaves out the prompts, prose and tables around them.

use super::cursor::Cursor;
use super::decode::Decoder;
use super::fragment::{Fragment, Role};
use super::json_scan;
use super::lines::{self, Line, Shape, may_hold_anchor};
use std::io::{self, Read};

/// After this much foreign text, what follows is no longer taken for the rest of an object.
const LONGEST_INTERRUPTION: usize = 16 << 10;

pub type Emit<'e> = dyn FnMut(Fragment) + 'e;

#[derive(Default)]
pub struct Summary {
    pub bytes: u64,
    pub only_json: bool,
    /// The line at which the text shows itself to be something that cannot be audited, and why.
    pub unusable: Option<(usize, &'static str)>,
    /// Of the lines that were passed over, the first few that look like the head of an object.
    pub strays: Fragment,
}

/// With `split`, the items of a YAML list come one by one. Those of a JSON list always do.
pub fn scan(stream: &mut dyn Read, split: bool, emit: &mut Emit) -> (Summary, io::Result<()>) {
    let mut summary = Summary {
        only_json: true,
        ..Summary::default()
    };
    let mut cursor = Cursor::new(Decoder::new(stream));
    while !cursor.ahead().is_empty() {
        let ahead = cursor.ahead();
        let blank = ahead
            .iter()
            .position(|byte| !byte.is_ascii_whitespace())
            .unwrap_or(ahead.len());
        if let Some(last) = memchr::memrchr(b'\n', &ahead[..blank]) {
            let lines = memchr::memchr_iter(b'\n', &ahead[..blank]).count();
            cursor.advance(last + 1, lines, None);
            continue;
        }
        let Line { indent, shape } = lines::classify(ahead);
        let inline = ahead[indent..]
            .strip_prefix(b"--- ")
            .is_some_and(|rest| rest.starts_with(b"{"));
        match shape {
            Shape::Blank => cursor.advance(blank, 0, None),
            Shape::Separator if inline => cursor.advance(indent + 4, 0, None),
            Shape::Json => {
                cursor.advance(indent, 0, None);
                json_scan::value(&mut cursor, emit);
            }
            Shape::Key(_) | Shape::Dash | Shape::Flow => {
                summary.only_json = false;
                Document::new(&cursor, indent, shape, split).read(&mut cursor, emit);
            }
            _ => {
                if shape == Shape::Rendered {
                    let why = "this is a table or the output of `describe`, which loses the fields; get the objects with -o yaml";
                    summary.unusable.get_or_insert((cursor.line, why));
                }
                let ahead = cursor.ahead();
                let start = &ahead[..memchr::memchr(b'\n', ahead)
                    .unwrap_or(ahead.len())
                    .min(4096)];
                let is_head = shape == Shape::Other
                    && [&b"apiVersion"[..], b"kind"]
                        .iter()
                        .any(|key| memchr::memmem::find(start, key).is_some());
                if is_head && summary.strays.text.len() < LONGEST_INTERRUPTION {
                    summary.strays.push(start);
                    summary.strays.push(b"\n");
                    summary.strays.line = if summary.strays.line == 0 {
                        cursor.line
                    } else {
                        summary.strays.line
                    };
                }
                cursor.take_line(None);
            }
        }
    }
    summary.bytes = cursor.offset() as u64;
    (summary, cursor.failure.map_or(Ok(()), Err))
}

/// One YAML document, from its first key to the first line that cannot be part of it.
struct Document {
    indent: usize,
    opening: Shape,
    fragment: Fragment,
    keys: Vec<Vec<u8>>,
    may_split: bool,
}

impl Document {
    fn new(cursor: &Cursor, indent: usize, opening: Shape, may_split: bool) -> Document {
        Document {
            indent,
            opening,
            fragment: cursor.fragment(),
            keys: Vec::new(),
            may_split,
        }
    }

    fn read(mut self, cursor: &mut Cursor, emit: &mut Emit) {
        if !matches!(self.opening, Shape::Key(_)) {
            cursor.take_line(Some(&mut self.fragment));
        }
        loop {
            while cursor.take_deeper(self.indent, |_| false, Some(&mut self.fragment)) {}
            if cursor.ahead().is_empty() {
                // The stream failed here, so the document may only look whole.
                self.fragment.cut |= cursor.failure.is_some();
                break;
            }
            let line = lines::classify(cursor.ahead());
            if !self.continues(&line) {
                if self.is_interruption(&line) && self.resumes(cursor) {
                    continue;
                }
                break;
            }
            cursor.take_line(Some(&mut self.fragment));
            match line.shape {
                Shape::Key(key) if line.indent == self.indent => {
                    if key == b"items"
                        && self.may_split
                        && self.fragment.text.trim_ascii_end().ends_with(b":")
                    {
                        self.split_items(cursor, emit);
                    }
                    if self.keys.len() < 64 {
                        self.keys.push(key);
                    }
                }
                Shape::Close if line.indent == self.indent && self.opening == Shape::Flow => break,
                _ => {}
            }
        }
        emit(self.fragment);
    }

    fn continues(&self, line: &Line) -> bool {
        match &line.shape {
            Shape::Blank | Shape::Comment => true,
            _ if line.indent != self.indent => line.indent > self.indent,
            // Outputs that were appended to one file have no separator, but each has these once.
            Shape::Key(key)
                if matches!(&key[..], b"apiVersion" | b"kind") && self.keys.contains(key) =>
            {
                false
            }
            Shape::Key(_) => self.opening != Shape::Dash,
            Shape::Dash | Shape::Close => true,
            _ => false,
        }
    }

    fn is_interruption(&self, line: &Line) -> bool {
        line.indent <= self.indent
            && matches!(line.shape, Shape::Noise | Shape::Other | Shape::Ellipsis)
    }

    /// Looks past foreign lines. If the document goes on after them, kubectl's own messages are blanked and anything
    /// else is left for the parser to refuse, so that no object is cut short in silence.
    fn resumes(&mut self, cursor: &mut Cursor) -> bool {
        let (mut skipped, mut is_noise, mut is_elided, mut is_apart) =
            (cursor.fragment(), true, false, false);
        let mut line = lines::classify(cursor.ahead());
        while (self.is_interruption(&line)
            || (line.shape == Shape::Blank && !cursor.ahead().is_empty()))
            && skipped.text.len() < LONGEST_INTERRUPTION
            && !skipped.too_large
        {
            is_noise &= matches!(line.shape, Shape::Noise | Shape::Blank);
            is_elided |= line.shape == Shape::Ellipsis;
            is_apart |= line.shape == Shape::Blank;
            cursor.take_line(Some(&mut skipped));
            line = lines::classify(cursor.ahead());
        }
        let lacks = |key: &[u8]| !self.keys.iter().any(|seen| seen == key);
        let goes_on = match &line.shape {
            Shape::Key(key) if key == b"apiVersion" || key == b"kind" => {
                line.indent == self.indent && is_noise && lacks(key)
            }
            Shape::Key(key) => {
                line.indent > self.indent
                    || (line.indent == self.indent
                        && lacks(key)
                        && (is_noise
                            || matches!(&key[..], b"spec" | b"status" | b"metadata" | b"items")))
            }
            // After prose and a blank line, that is more likely a bullet.
            Shape::Dash
                if is_apart && !is_noise && self.keys.last().is_none_or(|key| key != b"items") =>
            {
                false
            }
            Shape::Dash => {
                line.indent >= self.indent
                    && cursor
                        .ahead()
                        .get(line.indent + 2..)
                        .and_then(lines::key)
                        .is_some()
            }
            _ => false,
        };
        if goes_on {
            if is_noise {
                skipped
                    .text
                    .iter_mut()
                    .filter(|byte| **byte != b'\n')
                    .for_each(|byte| *byte = b' ');
            }
            self.fragment.push(&skipped.text);
            self.fragment.cut |= is_elided;
        }
        goes_on
    }

    /// Emits each item that is whole by itself. From an anchor or an interruption on, they stay in the document.
    fn split_items(&mut self, cursor: &mut Cursor, emit: &mut Emit) {
        let first = lines::classify(cursor.ahead());
        if first.shape != Shape::Dash
            || first.indent < self.indent
            || may_hold_anchor(&self.fragment.text)
        {
            return;
        }
        self.fragment.role = Role::Envelope;
        let start = cursor.line;
        let is_kind = |line: &[u8]| {
            line.get(first.indent + 2..)
                .is_some_and(|rest| rest.starts_with(b"kind:"))
        };
        loop {
            let mut item = cursor.fragment();
            let mut has_kind = false;
            let next = loop {
                has_kind |= is_kind(cursor.ahead());
                cursor.take_line(Some(&mut item));
                while cursor.take_deeper(first.indent, is_kind, Some(&mut item)) {}
                let line = lines::classify(cursor.ahead());
                if cursor.ahead().is_empty()
                    || (line.indent <= first.indent
                        && !matches!(line.shape, Shape::Blank | Shape::Comment))
                {
                    break line;
                }
            };
            if may_hold_anchor(&item.text) || self.is_interruption(&next) {
                // Blank lines stand for the items before it, so that its lines keep their numbers.
                self.fragment.push(&b"\n".repeat(item.line - start));
                return self.fragment.push(&item.text);
            }
            emit(Fragment {
                role: Role::Item { has_kind },
                ..item
            });
            if next.shape != Shape::Dash || next.indent != first.indent {
                return;
            }
        }
    }
}
