//! Finds the end of a JSON value, and cuts the items out of an array or a list, without parsing.

use super::cursor::Cursor;
use super::defect::Defect;
use super::fragment::{Emit, Fragment, Role};
use super::json_bytes::{indentation, plain_length};
use super::lines::{self, Shape};
use super::parsed::{MAP_WEIGHT, NODE_WEIGHT};

/// What the scanner can tell of a whole value.
#[derive(Default)]
pub struct Scanned {
    pub is_closed: bool,
    /// It has a `kind`, or an element of it does.
    pub has_kind: bool,
}

#[derive(Default)]
struct State {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The start of the latest string directly in the outermost object.
    key: Vec<u8>,
    has_kind: bool,
}

#[derive(PartialEq)]
enum Stop {
    Closed,
    /// Just after the `[` of the outermost object's `items`.
    AtItems,
    /// The text has ended.
    Cut,
    /// A line has ended inside a string.
    Wrapped,
}

/// Reads the object or array that starts at the cursor.
pub fn value(cursor: &mut Cursor, emit: &mut Emit) -> Scanned {
    if cursor.ahead().starts_with(b"[") {
        cursor.advance(1, 0, None);
        return elements(cursor, false, emit);
    }
    let (mut whole, mut state) = (json_fragment(cursor), State::default());
    let is_closed = loop {
        let stop = run(cursor, &mut state, &mut whole, true);
        if stop != Stop::AtItems {
            break finish(cursor, &mut whole, &stop);
        }
        whole.role = Role::Envelope;
        state.depth -= 1;
        whole.push(b"]");
        let items = elements(cursor, true, emit);
        state.has_kind |= items.has_kind;
        if !items.is_closed {
            whole.push(b"}");
            whole.spoil(cursor.line, Defect::Cut);
            break false;
        }
    };
    emit(whole);
    Scanned {
        is_closed,
        has_kind: state.has_kind,
    }
}

fn json_fragment(cursor: &Cursor) -> Fragment {
    Fragment {
        is_json: true,
        ..cursor.fragment()
    }
}

/// Returns whether the value is whole. A wrapped one gets its other lines, which may name its kind.
fn finish(cursor: &mut Cursor, fragment: &mut Fragment, stop: &Stop) -> bool {
    match stop {
        Stop::Closed | Stop::AtItems => return true,
        Stop::Cut => fragment.spoil(cursor.line, Defect::Cut),
        Stop::Wrapped => {
            fragment.spoil(cursor.line, Defect::Wrapped);
            let is_rest = |text: &[u8]| {
                matches!(lines::classify(text).shape, Shape::Other | Shape::Close)
                    && lines::first(text, 4096).contains(&b'"')
            };
            cursor.take_line(Some(fragment));
            while is_rest(cursor.ahead()) {
                cursor.take_line(Some(fragment));
            }
        }
    }
    false
}

/// Emits each element up to the closing `]`, or up to the damage, and then what there is of that.
fn elements(cursor: &mut Cursor, in_list: bool, emit: &mut Emit) -> Scanned {
    let mut scanned = Scanned::default();
    // A bare array has no envelope, so its start is all that tells whether a cut in it concerns us.
    let mut start = Vec::new();
    loop {
        let next = skip_commas(cursor);
        let (mut element, mut state) = (json_fragment(cursor), State::default());
        let stop = match next {
            Some(b']') => {
                cursor.advance(1, 0, None);
                scanned.is_closed = true;
                return scanned;
            }
            Some(b'n') if cursor.ahead().starts_with(b"null") => {
                cursor.advance(4, 0, None);
                continue;
            }
            Some(b'{' | b'[' | b'"') => run(cursor, &mut state, &mut element, false),
            _ => Stop::Cut,
        };
        let is_whole = finish(cursor, &mut element, &stop);
        scanned.has_kind |= state.has_kind;
        if in_list {
            let has_kind = state.has_kind;
            element.role = Role::Item { has_kind };
        } else if !is_whole {
            element.push(&start);
        } else if start.is_empty() {
            start = element.text.iter().copied().take(64 << 10).collect();
        }
        // An empty rest would stand in the place of the last whole item.
        if !element.text.is_empty() || element.is_too_large() {
            emit(element);
        }
        if !is_whole {
            return scanned;
        }
    }
}

/// Moves to the next byte that is neither a comma nor white space.
fn skip_commas(cursor: &mut Cursor) -> Option<u8> {
    loop {
        let ahead = cursor.ahead();
        let is_gap = |byte: &&u8| byte.is_ascii_whitespace() || **byte == b',';
        let gap = ahead.iter().take_while(is_gap).count();
        let next = ahead.get(gap).copied();
        let lines = memchr::memchr_iter(b'\n', &ahead[..gap]).count();
        cursor.advance(gap, lines, None);
        if next.is_some() || gap == 0 {
            return next;
        }
    }
}

fn run(cursor: &mut Cursor, state: &mut State, fragment: &mut Fragment, split: bool) -> Stop {
    loop {
        let ahead = cursor.ahead();
        if ahead.is_empty() {
            return Stop::Cut;
        }
        let (mut at, mut lines, mut stop) = (0, 0, None);
        let (mut nodes, mut maps) = (0, 0);
        while at < ahead.len() && stop.is_none() {
            if state.in_string {
                let (used, end) = state.string(&ahead[at..]);
                at += used;
                stop = end;
                continue;
            }
            match ahead[at] {
                b'\n' => {
                    lines += 1;
                    at += indentation(&ahead[at + 1..]);
                }
                b'"' => {
                    state.in_string = true;
                    state.key.clear();
                }
                b',' => nodes += 1,
                b':' => {
                    nodes += 1;
                    state.has_kind |= state.depth == 1 && state.key == b"kind";
                }
                open @ (b'{' | b'[') => {
                    stop = (split && open == b'[' && state.depth == 1 && state.key == b"items")
                        .then_some(Stop::AtItems);
                    (nodes, maps) = (nodes + 1, maps + usize::from(open == b'{'));
                    state.depth += 1;
                    fragment.depth = fragment.depth.max(state.depth);
                }
                b'}' | b']' => {
                    state.depth = state.depth.saturating_sub(1);
                    stop = (state.depth == 0).then_some(Stop::Closed);
                }
                b'.' | b'E' => fragment.has_fraction = true,
                b'e' => fragment.has_fraction |= at == 0 || ahead[at - 1].is_ascii_digit(),
                _ => {}
            }
            at += 1;
        }
        fragment.weight += nodes * NODE_WEIGHT + maps * MAP_WEIGHT;
        cursor.advance(at, lines, Some(fragment));
        if let Some(stop) = stop {
            return stop;
        }
    }
}

impl State {
    /// Moves on inside a string.
    fn string(&mut self, text: &[u8]) -> (usize, Option<Stop>) {
        if std::mem::take(&mut self.escaped) && text[0] != b'\n' {
            return (1, None);
        }
        let end = plain_length(text);
        if self.depth == 1 && self.key.len() < 8 {
            self.key.extend_from_slice(&text[..end.min(8)]);
        }
        match text.get(end) {
            None => (end, None),
            Some(b'\n') => (end, Some(Stop::Wrapped)),
            Some(b'\\') => {
                self.escaped = true;
                (end + 1, None)
            }
            Some(b'"') => {
                self.in_string = false;
                (end + 1, (self.depth == 0).then_some(Stop::Closed))
            }
            Some(_) => (end + 1, None),
        }
    }
}
