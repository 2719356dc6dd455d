//! A short cut from JSON to a packed document, for the indented text that kubectl prints. It gives
//! up on a fraction and on any error, and the fragment is then read into a tree.

use super::json_bytes::{indentation, plain_length};
use crate::model::packed::Packer;
use serde::de::DeserializeOwned;
use serde_json::Number;
use std::borrow::Cow;

/// Well inside the limit on nesting, which is the full parser's to enforce.
const DEEPEST: usize = 32;

struct Reader<'t> {
    text: &'t str,
    at: usize,
    depth: usize,
    out: Packer,
}

pub fn pack(text: &str) -> Option<Packer> {
    let mut reader = Reader {
        text,
        at: 0,
        depth: 0,
        out: Packer::default(),
    };
    reader.value()?;
    Some(reader.out)
}

impl<'t> Reader<'t> {
    /// Moves to the next byte that is no white space.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        loop {
            match *bytes.get(self.at)? {
                b'\n' => self.at += 1 + indentation(&bytes[self.at + 1..]),
                b' ' | b'\r' | b'\t' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn takes(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn value(&mut self) -> Option<()> {
        match self.peek()? {
            b'"' => {
                let text = self.string()?;
                self.out.text(&text);
            }
            b'{' => {
                let map = self.out.open_map();
                self.sequence(b'}', Self::entry)?;
                self.out.close(map);
            }
            b'[' => {
                let list = self.out.open_list();
                self.sequence(b']', Self::value)?;
                self.out.close(list);
            }
            b't' | b'f' => {
                let flag = self.by_serde()?;
                self.out.flag(flag);
            }
            b'n' => {
                self.by_serde::<()>()?;
                self.out.null();
            }
            _ => {
                let number = self.by_serde().filter(|own: &Number| !own.is_f64())?;
                self.out.number(&number);
            }
        }
        Some(())
    }

    /// From an opening bracket to past the closing one.
    fn sequence(&mut self, end: u8, member: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        if self.depth == DEEPEST {
            return None;
        }
        self.at += 1;
        if self.takes(end) {
            return Some(());
        }
        self.depth += 1;
        member(self)?;
        while self.takes(b',') {
            member(self)?;
        }
        self.depth -= 1;
        self.takes(end).then_some(())
    }

    fn entry(&mut self) -> Option<()> {
        if self.peek()? != b'"' {
            return None;
        }
        let key = self.string()?;
        self.out.key(&key);
        if !self.takes(b':') {
            return None;
        }
        self.value()
    }

    #[inline]
    fn string(&mut self) -> Option<Cow<'t, str>> {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        let end = start + plain_length(&bytes[start..]);
        if *bytes.get(end)? != b'"' {
            return self.by_serde().map(Cow::Owned);
        }
        self.at = end + 1;
        self.text.get(start..end).map(Cow::Borrowed)
    }

    /// For all that is rare or has rules of its own: escapes, numbers and words.
    fn by_serde<T: DeserializeOwned>(&mut self) -> Option<T> {
        let rest = self.text.get(self.at..)?;
        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        let value = values.next()?.ok()?;
        self.at += values.byte_offset();
        Some(value)
    }
}
