//! How a document's bytes are laid out. They never leave the process, since keys are numbered in it.
//!
//! What splits them is always inlined: as calls, these few instructions were a third of an audit.

use super::keys;

pub const NULL: u8 = 0;
pub const FALSE: u8 = 1;
pub const TRUE: u8 = 2;
/// These two are followed by their text.
pub const NUMBER: u8 = 3;
pub const TEXT: u8 = 4;
/// These two are followed by their length in four bytes. A map's keys are in byte order.
pub const LIST: u8 = 5;
pub const MAP: u8 = 6;
/// These two are followed by the node that they mark, which has no other mark.
pub const MASKED: u8 = 7;
pub const CUT: u8 = 8;
/// Followed by a digest in eight bytes, or zeros.
pub const WITHHELD: u8 = 9;
/// Text this long or longer has its length in four more bytes.
const LONG: u8 = u8::MAX;
/// A key is its number in two bytes, or this one and then its text.
const UNNUMBERED: u16 = u16::MAX;

#[inline]
pub fn write_text(text: &str, out: &mut Vec<u8>) {
    match u8::try_from(text.len()) {
        Ok(length) if length < LONG => out.push(length),
        _ => {
            out.push(LONG);
            out.extend((text.len() as u32).to_le_bytes());
        }
    }
    out.extend_from_slice(text.as_bytes());
}

#[inline]
pub fn write_key(key: &str, out: &mut Vec<u8>) {
    let number = keys::number_of(key);
    out.extend(number.unwrap_or(UNNUMBERED).to_le_bytes());
    if number.is_none() {
        write_text(key, out);
    }
}

/// Splits off what four bytes of length announce.
#[inline(always)]
pub fn split_long(bytes: &[u8]) -> (&[u8], &[u8]) {
    let length = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    bytes[4..].split_at(length as usize)
}

#[inline(always)]
pub fn split_text(bytes: &[u8]) -> (&[u8], &[u8]) {
    if bytes[0] == LONG {
        return split_long(&bytes[1..]);
    }
    bytes[1..].split_at(usize::from(bytes[0]))
}

#[inline(always)]
pub fn split_key(bytes: &[u8]) -> (&str, &[u8]) {
    let (number, rest) = (u16::from_le_bytes([bytes[0], bytes[1]]), &bytes[2..]);
    if number == UNNUMBERED {
        let (key, rest) = split_text(rest);
        return (as_text(key), rest);
    }
    (keys::key_of(number), rest)
}

/// The same, with the key's number in place of its text.
#[inline(always)]
pub fn split_key_number(bytes: &[u8]) -> (u16, &[u8]) {
    let (number, rest) = (u16::from_le_bytes([bytes[0], bytes[1]]), &bytes[2..]);
    if number == UNNUMBERED {
        return (number, split_text(rest).1);
    }
    (number, rest)
}

/// Of the node that the bytes start with.
#[inline(always)]
pub fn node_length(bytes: &[u8]) -> usize {
    let unmarked = &bytes[usize::from(matches!(bytes[0], MASKED | CUT))..];
    let after = &unmarked[1..];
    let rest = match unmarked[0] {
        NUMBER | TEXT => split_text(after).1,
        LIST | MAP => split_long(after).1,
        WITHHELD => &after[8..],
        _ => after,
    };
    bytes.len() - rest.len()
}

/// Only text was written, so this cannot fail.
#[inline]
pub fn as_text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap_or_default()
}
