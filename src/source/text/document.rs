//! One YAML document, from its first key to the first line that cannot be part of it.

use super::cursor::Cursor;
use super::defect::Defect;
use super::fragment::{Emit, Fragment, Role};
use super::interruption::{self, Ending, Interruption};
use super::lines::{self, Line, Shape, may_hold_anchor};
use super::summary::Summary;

const MOST_KEYS: usize = 64;

/// A document that is being read, or has been.
pub struct Document {
    pub indent: usize,
    pub opening: Shape,
    pub fragment: Fragment,
    keys: Vec<Vec<u8>>,
    /// The last line at its own indentation was an item of a list.
    is_in_list: bool,
    /// Prose follows it, and was found not to lie inside it.
    pub ends_in_prose: bool,
    /// That prose has a blank line.
    pub ends_apart: bool,
}

impl Document {
    pub fn new(cursor: &Cursor, first: Line) -> Document {
        Document {
            indent: first.indent,
            is_in_list: first.shape == Shape::Dash,
            opening: first.shape,
            fragment: cursor.fragment(),
            keys: Vec::new(),
            ends_in_prose: false,
            ends_apart: false,
        }
    }

    /// Whether it has the key at its top level.
    pub fn has(&self, key: &[u8]) -> bool {
        self.keys.iter().any(|own| own == key)
    }

    /// Whether it has a key that only an object has at its top level.
    pub fn has_body(&self) -> bool {
        self.has(b"spec") || self.has(b"status")
    }

    fn end_before(&mut self, found: &Interruption) {
        (self.ends_in_prose, self.ends_apart) = (!found.is_noise, found.is_apart);
    }

    /// With `items`, those of a List go there one by one.
    pub fn read(
        &mut self,
        cursor: &mut Cursor,
        summary: &mut Summary,
        mut items: Option<&mut Emit>,
    ) {
        if !matches!(self.opening, Shape::Key(_)) {
            cursor.take_line(Some(&mut self.fragment));
        }
        loop {
            while cursor.take_deeper(self.indent, |_| false, Some(&mut self.fragment)) {}
            if cursor.ahead().is_empty() {
                // If the stream failed here, the document only looks whole.
                if cursor.failure.is_some() {
                    self.fragment.spoil(cursor.line, Defect::Cut);
                }
                return;
            }
            let line = lines::classify(cursor.ahead());
            if interruption::starts_with(&line, self.indent) || self.is_bullet(&line, cursor) {
                let found = Interruption::read(cursor, summary, self.indent, &self.fragment);
                if !self.goes_on_after(&found, cursor) {
                    self.end_before(&found);
                    return;
                }
                found.lies_in(&mut self.fragment);
                continue;
            }
            if !self.continues_with(&line) {
                return;
            }
            cursor.take_line(Some(&mut self.fragment));
            match line.shape {
                _ if line.indent != self.indent => {}
                Shape::Key(key) => {
                    let has_items = key == b"items";
                    self.is_in_list = has_items;
                    if self.keys.len() < MOST_KEYS {
                        self.keys.push(key);
                    }
                    if let Some(emit) = &mut items
                        && has_items
                        && !self.split_items(cursor, summary, emit)
                    {
                        return;
                    }
                }
                Shape::Dash => self.is_in_list = true,
                Shape::Close if self.opening == Shape::Flow => return,
                _ => {}
            }
        }
    }

    fn continues_with(&self, line: &Line) -> bool {
        match &line.shape {
            Shape::Blank | Shape::Comment => true,
            _ if line.indent != self.indent => line.indent > self.indent,
            // Outputs that were appended to one file have no separator, but each has these once.
            Shape::Key(key) if is_type_key(key) && self.has(key) => false,
            Shape::Key(_) => self.opening != Shape::Dash,
            Shape::Dash | Shape::Close => true,
            _ => false,
        }
    }

    fn is_bullet(&self, line: &Line, cursor: &mut Cursor) -> bool {
        line.shape == Shape::Dash
            && line.indent <= self.indent
            && !lines::is_keyed_item(cursor.ahead())
            && !self.takes_item(line)
    }

    /// It names an object and says nothing of it yet, so the next key is likely its own.
    fn is_only_a_head(&self) -> bool {
        let is_of_head = |key: &Vec<u8>| is_type_key(key) || key == b"metadata";
        self.keys.iter().any(|key| is_type_key(key)) && self.keys.iter().all(is_of_head)
    }

    fn takes_item(&self, line: &Line) -> bool {
        line.indent == self.indent && (self.is_in_list || Ending::of(&self.fragment).takes(line))
    }

    fn goes_on_after(&self, found: &Interruption, cursor: &mut Cursor) -> bool {
        if found.goes_deeper || found.is_marked {
            return true;
        }
        if found.next.indent != self.indent {
            return false;
        }
        match &found.next.shape {
            Shape::Key(key) if self.has(key) || self.opening == Shape::Dash => false,
            Shape::Key(key) => {
                let is_a_part = matches!(&key[..], b"spec" | b"status" | b"metadata" | b"items");
                found.is_noise || is_a_part || (!found.is_apart && self.is_only_a_head())
            }
            // After prose and a blank line, that is more likely a bullet.
            Shape::Dash if found.is_apart && !found.is_noise && !self.has(b"items") => false,
            Shape::Dash => {
                (found.is_noise || lines::is_keyed_item(cursor.ahead()))
                    && self.takes_item(&found.next)
            }
            Shape::Close => found.is_noise && self.opening == Shape::Flow,
            _ => false,
        }
    }

    /// Emits each item that is whole by itself. From an anchor on, they stay in the document.
    /// Returns whether the document may go on.
    fn split_items(&mut self, cursor: &mut Cursor, summary: &mut Summary, emit: &mut Emit) -> bool {
        let first = lines::classify(cursor.ahead());
        if first.shape != Shape::Dash
            || first.indent < self.indent
            || self.fragment.role == Role::Envelope
            || !self.fragment.text.trim_ascii_end().ends_with(b":")
            || may_hold_anchor(&self.fragment.text)
        {
            return true;
        }
        self.fragment.role = Role::Envelope;
        let start = cursor.line;
        loop {
            let mut item = cursor.fragment();
            let next = self.read_item(first.indent, cursor, summary, &mut item);
            if may_hold_anchor(&item.text) {
                // Blank lines stand for the items before it, so that its lines keep their numbers.
                self.fragment.push(&b"\n".repeat(item.line - start));
                self.fragment.push(&item.text);
                if let Some(error) = item.error {
                    self.fragment.spoil(item.line + error.line, error.defect);
                }
                return next.is_some();
            }
            emit(item);
            let Some(next) = next else { return false };
            if next.shape != Shape::Dash || next.indent != first.indent {
                return true;
            }
        }
    }

    /// Returns the line after the item, unless foreign lines end the whole document there.
    fn read_item(
        &mut self,
        indent: usize,
        cursor: &mut Cursor,
        summary: &mut Summary,
        item: &mut Fragment,
    ) -> Option<Line> {
        let is_kind = |line: &[u8]| {
            let rest = line.get(indent + 2..);
            rest.is_some_and(|rest| rest.starts_with(b"kind:"))
        };
        let mut has_kind = false;
        loop {
            has_kind |= is_kind(cursor.ahead()) && !lines::has_two_keys(cursor.ahead());
            item.role = Role::Item { has_kind };
            cursor.take_line(Some(item));
            while cursor.take_deeper(indent, is_kind, Some(item)) {}
            let mut line = lines::classify(cursor.ahead());
            if interruption::starts_with(&line, self.indent) {
                let found = Interruption::read(cursor, summary, self.indent, item);
                if !self.goes_on_after(&found, cursor) {
                    self.end_before(&found);
                    return None;
                }
                found.lies_in(item);
                line = lines::classify(cursor.ahead());
            }
            if cursor.ahead().is_empty()
                || (line.indent <= indent && !matches!(line.shape, Shape::Blank | Shape::Comment))
            {
                return Some(line);
            }
        }
    }
}

fn is_type_key(key: &[u8]) -> bool {
    key == b"apiVersion" || key == b"kind"
}
