//! Finds the end of a JSON value, and cuts the items out of an array or a list, without parsing them.

use super::cursor::Cursor;
use super::fragment::{Fragment, Role};
use super::scan::Emit;

#[derive(Default)]
struct State {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The start of the latest string directly in the outermost object.
    key: Vec<u8>,
    has_kind: bool,
}

enum Stop {
    Closed,
    /// Just after the `[` of the outermost object's `items`.
    AtItems,
    Cut,
}

/// Reads the object or array that starts at the cursor.
pub fn value(cursor: &mut Cursor, emit: &mut Emit) {
    let mut whole = Fragment {
        is_json: true,
        ..cursor.fragment()
    };
    if cursor.ahead().starts_with(b"[") {
        cursor.advance(1, 0, None);
        if let Some(rest) = elements(cursor, false, emit) {
            emit(rest);
        }
        return;
    }
    let mut state = State::default();
    loop {
        match run(cursor, &mut state, &mut whole, true) {
            Stop::Closed => break,
            Stop::Cut => {
                whole.cut = true;
                break;
            }
            Stop::AtItems => {
                whole.role = Role::Envelope;
                state.depth -= 1;
                whole.push(b"]");
                if let Some(rest) = elements(cursor, true, emit) {
                    // The half item is no object, but it may be all that names a kind.
                    emit(Fragment {
                        role: Role::Item { has_kind: true },
                        ..rest
                    });
                    whole.push(b"}");
                    whole.cut = true;
                    break;
                }
            }
        }
    }
    emit(whole);
}

/// Emits each element up to the closing `]`. If the text is cut before that, returns what there was of the last.
fn elements(cursor: &mut Cursor, in_list: bool, emit: &mut Emit) -> Option<Fragment> {
    let mut previous = Vec::new();
    loop {
        let ahead = cursor.ahead();
        let gap = ahead
            .iter()
            .position(|byte| !byte.is_ascii_whitespace() && *byte != b',')
            .unwrap_or(ahead.len());
        let (next, ended, lines) = (
            ahead.get(gap).copied(),
            ahead.is_empty(),
            memchr::memchr_iter(b'\n', &ahead[..gap]).count(),
        );
        cursor.advance(gap, lines, None);
        let mut element = Fragment {
            is_json: true,
            ..cursor.fragment()
        };
        let mut state = State::default();
        match next {
            None if !ended => continue,
            Some(b']') => {
                cursor.advance(1, 0, None);
                return None;
            }
            Some(b'{' | b'[' | b'"')
                if matches!(run(cursor, &mut state, &mut element, false), Stop::Closed) => {}
            Some(b'n') if cursor.ahead().starts_with(b"null") => {
                cursor.advance(4, 0, None);
                continue;
            }
            _ => {
                element.push(&previous);
                return Some(Fragment {
                    cut: true,
                    ..element
                });
            }
        }
        // A bare array has no envelope, so its start is all that can tell whether a cut in it concerns us.
        if !in_list && previous.is_empty() {
            previous = element.text.iter().copied().take(64 << 10).collect();
        }
        emit(Fragment {
            role: if in_list {
                Role::Item {
                    has_kind: state.has_kind,
                }
            } else {
                Role::Document
            },
            ..element
        });
    }
}

fn run(cursor: &mut Cursor, state: &mut State, fragment: &mut Fragment, split: bool) -> Stop {
    loop {
        let ahead = cursor.ahead();
        if ahead.is_empty() {
            return Stop::Cut;
        }
        let (mut at, mut lines, mut stop) = (0, 0, None);
        while at < ahead.len() && stop.is_none() {
            if state.in_string {
                let (used, end) = state.string(&ahead[at..]);
                at += used;
                stop = end;
                continue;
            }
            match ahead[at] {
                b' ' => {
                    // Indentation is most of what kubectl prints.
                    while ahead.get(at + 1..at + 5) == Some(b"    ") {
                        at += 4;
                    }
                }
                b'\n' => lines += 1,
                b'"' => {
                    state.in_string = true;
                    state.key.clear();
                }
                b':' => state.has_kind |= state.depth == 1 && state.key == b"kind",
                open @ (b'{' | b'[') => {
                    stop = (split && open == b'[' && state.depth == 1 && state.key == b"items")
                        .then_some(Stop::AtItems);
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
        cursor.advance(at, lines, Some(fragment));
        if let Some(stop) = stop {
            return stop;
        }
    }
}

impl State {
    /// Moves on inside a string. A line end there means that the value was cut, and something else follows.
    fn string(&mut self, text: &[u8]) -> (usize, Option<Stop>) {
        if std::mem::take(&mut self.escaped) && text[0] != b'\n' {
            return (1, None);
        }
        let end = memchr::memchr3(b'"', b'\\', b'\n', text).unwrap_or(text.len());
        if self.depth == 1 && self.key.len() < 8 {
            self.key.extend_from_slice(&text[..end.min(8)]);
        }
        match text.get(end) {
            None => (end, None),
            Some(b'\n') => (end, Some(Stop::Cut)),
            Some(b'\\') => {
                self.escaped = true;
                (end + 1, None)
            }
            Some(_) => {
                self.in_string = false;
                (end + 1, (self.depth == 0).then_some(Stop::Closed))
            }
        }
    }
}
