//! JSON outside any value: what is left when a start is lost, or an object closes too early.

use super::cursor::Cursor;
use super::defect::Defect;
use super::filter::names_azure;
use super::fragment::{Emit, Fragment};
use super::lines::{self, Line, Shape};
use super::summary::Summary;
use memchr::memmem;

/// In one line of a List, an item starts so.
const NEXT_ITEMS: [&[u8]; 4] = [
    b",{\"apiVersion\"",
    b",{\"kind\"",
    b", {\"apiVersion\"",
    b", {\"kind\"",
];

/// Notes what follows the value that started on line `start`, if only more JSON could.
pub fn look_past_value(cursor: &mut Cursor, summary: &mut Summary, start: usize) {
    let line = cursor.line;
    let ahead = cursor.ahead();
    let rest = ahead.trim_ascii_start();
    let after_comma = rest.strip_prefix(b",").map(<[u8]>::trim_ascii_start);
    let next = after_comma.unwrap_or(rest);
    let gap = ahead.len() - next.len();
    let lines = memchr::memchr_iter(b'\n', &ahead[..gap]).count();
    match next.first() {
        Some(b'"') if is_member(next) => {
            summary.add_leftover(line + lines, Defect::ClosesEarly, Some(start));
        }
        Some(b'}' | b']') => summary.add_leftover(line + lines, Defect::Unopened, None),
        Some(b'{') if after_comma.is_some() => cursor.advance(gap, lines, None),
        _ => {}
    }
}

fn is_member(text: &[u8]) -> bool {
    let mut parts = lines::first(text, 512).splitn(3, |byte| *byte == b'"');
    parts
        .nth(2)
        .is_some_and(|after| after.trim_ascii_start().starts_with(b":"))
}

/// Whether the line that `ahead` starts with lies inside a JSON value that never started.
pub fn starts(ahead: &[u8], line: &Line) -> bool {
    let text = &ahead[line.indent..];
    if matches!(line.shape, Shape::Key(_)) && !text.starts_with(b"\"") {
        return false;
    }
    let first = lines::first(text, usize::MAX);
    let last = first.trim_ascii_end().last();
    if matches!(last, Some(b',' | b'{' | b'[')) && text.starts_with(b"\"") && is_member(text) {
        return true;
    }
    let may_close = first.len() == text.len() || matches!(last, Some(b'}' | b']' | b','));
    may_close && closes_more_than_it_opens(first) && memmem::find(first, b"\":").is_some()
}

fn closes_more_than_it_opens(text: &[u8]) -> bool {
    let mut depth = 0_usize;
    for byte in text {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 0 => return true,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    false
}

/// Takes such a line, up to the next whole item on it.
pub fn take(cursor: &mut Cursor, emit: &mut Emit) {
    let mut rest = Fragment {
        is_json: true,
        ..cursor.fragment()
    };
    loop {
        let ahead = cursor.ahead();
        let line = lines::first(ahead, usize::MAX);
        let item = memchr::memchr_iter(b',', line).find(|at| {
            NEXT_ITEMS
                .iter()
                .any(|start| line[*at..].starts_with(start))
        });
        let (length, is_all) = (line.len(), line.len() == ahead.len());
        cursor.advance(item.map_or(length, |comma| comma + 1), 0, Some(&mut rest));
        if item.is_some() || !is_all || length == 0 {
            break;
        }
    }
    if rest.holds("kind\"") || rest.is_too_large() || names_azure(&rest.text) {
        rest.spoil(rest.line, Defect::Unopened);
        emit(rest);
    }
}
