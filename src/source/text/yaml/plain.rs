//! A short cut for the YAML that kubectl prints: block maps and lists, one simple scalar to a line. It is several
//! times faster than the full parser. At anything else it gives up, and the full parser reads the fragment.

use super::scalar;
use crate::model::limits;
use crate::model::packed::Packer;
use crate::source::text::parsed::{MAP_WEIGHT, NODE_WEIGHT, Parsed, heaviest};

/// Well inside the limit on nesting, which is the full parser's to enforce.
const DEEPEST: usize = 32;
/// The full parser refuses a longer key.
const LONGEST_KEY: usize = 512;

/// The tree of a shorter text is within the limit on an object's size, whatever it holds.
const SURELY_SMALL: usize = 1 << 20;
/// A line has a key and a value, and about every fourth starts a map.
const LINE_WEIGHT: usize = 2 * NODE_WEIGHT + MAP_WEIGHT / 4;

struct Lines<'t> {
    whole: &'t str,
    ends: memchr::Memchr<'t>,
    /// Where the next line starts.
    next: usize,
    /// The line at hand, less its indentation and any dashes that have been taken. Empty at the end.
    text: &'t str,
    indent: usize,
    number: usize,
    item_lines: Vec<usize>,
    out: Packer,
}

pub fn pack(text: &str) -> Option<Parsed<Packer>> {
    if text.len() > SURELY_SMALL && heaviest(text.as_bytes()) > limits::OBJECT_BYTES {
        return None;
    }
    // Without a short circuit, the compiler checks many bytes at once.
    if text.bytes().fold(false, |is_odd, byte| {
        is_odd | (byte != b'\n' && !(b' '..=b'~').contains(&byte))
    }) {
        return None;
    }
    let mut lines = Lines {
        whole: text,
        ends: memchr::memchr_iter(b'\n', text.as_bytes()),
        next: 0,
        text: "",
        indent: 0,
        number: 0,
        item_lines: Vec::new(),
        out: Packer::default(),
    };
    lines.advance();
    lines.block(0, true)?;
    lines.text.is_empty().then_some(Parsed {
        value: lines.out,
        weight: text.len() + lines.number * LINE_WEIGHT,
        item_lines: lines.item_lines,
    })
}

impl Lines<'_> {
    fn advance(&mut self) {
        self.text = "";
        while self.text.is_empty() && self.next < self.whole.len() {
            let end = self.ends.next().unwrap_or(self.whole.len());
            let line = &self.whole[self.next..end];
            let text = line.trim_ascii_start();
            (self.text, self.indent) = (text.trim_ascii_end(), line.len() - text.len());
            (self.next, self.number) = (end + 1, self.number + 1);
        }
    }

    fn is_item(&self) -> bool {
        self.text.starts_with("- ")
    }

    /// `holds_objects` if a list here is the document's own, or its `items`.
    fn block(&mut self, depth: usize, holds_objects: bool) -> Option<()> {
        match depth {
            DEEPEST.. => None,
            _ if self.is_item() => self.list(depth, holds_objects),
            _ => self.map(depth),
        }
    }

    fn list(&mut self, depth: usize, holds_objects: bool) -> Option<()> {
        let (indent, list) = (self.indent, self.out.open_list());
        while self.is_item() && self.indent == indent {
            self.item_lines
                .extend(holds_objects.then_some(self.number - 1));
            (self.text, self.indent) = (&self.text[2..], indent + 2);
            match one_line_value(self.text, &mut self.out) {
                Some(()) => self.advance(),
                None => self.block(depth + 1, false)?,
            }
        }
        self.out.close(list);
        (self.text.is_empty() || self.indent <= indent).then_some(())
    }

    fn map(&mut self, depth: usize) -> Option<()> {
        if self.text.is_empty() {
            return None;
        }
        let (indent, map) = (self.indent, self.out.open_map());
        while !self.text.is_empty() && self.indent == indent {
            let (key, after) = split_key(self.text)?;
            self.out.key(key);
            self.advance();
            if !after.is_empty() {
                one_line_value(after.strip_prefix(' ')?, &mut self.out)?;
            } else if self.text.is_empty() || self.indent < indent + usize::from(!self.is_item()) {
                self.out.null();
            } else {
                self.block(depth + 1, depth == 0 && key == "items")?;
            }
        }
        self.out.close(map);
        (self.text.is_empty() || self.indent < indent).then_some(())
    }
}

/// A key that is one word of text, and what follows its colon.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let end = memchr::memchr2(b':', b' ', line.as_bytes())?;
    let (key, after) = (&line[..end], line[end..].strip_prefix(':')?);
    let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic()) && end < LONGEST_KEY;
    (is_word && scalar::other_than_text(key).is_none()).then_some((key, after))
}

/// If it gives up, nothing has been written.
fn one_line_value(text: &str, out: &mut Packer) -> Option<()> {
    match text.as_bytes() {
        b"{}" => out.value(&serde_json::Map::new().into()),
        b"[]" => out.value(&serde_json::Value::Array(Vec::new())),
        [quote @ (b'"' | b'\''), inner @ .., last]
            if last == quote && memchr::memchr2(*quote, b'\\', inner).is_none() =>
        {
            out.text(&text[1..text.len() - 1]);
        }
        bytes @ [first, ..]
            if (first.is_ascii_alphanumeric() || *first == b'/') && !has_syntax(bytes) =>
        {
            match scalar::other_than_text(text) {
                Some(value) => out.value(&value),
                None => out.text(text),
            }
        }
        _ => return None,
    }
    Some(())
}

/// Whether a key ends in the text, or a comment starts.
fn has_syntax(text: &[u8]) -> bool {
    let mut spaces = memchr::memchr_iter(b' ', text);
    text.ends_with(b":")
        || spaces.any(|at| text[..at].ends_with(b":") || text[at..].starts_with(b" #"))
}
