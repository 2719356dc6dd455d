//! Takes out of text what a terminal or a paste put in. No line is added or lost.

const BOM: &[u8] = b"\xef\xbb\xbf";
const NO_BREAK_SPACE: &[u8] = b"\xc2\xa0";
const BACKSPACE: u8 = 0x08;
const ESCAPE: u8 = 0x1b;
/// No indentation and key together are longer.
const LONGEST_LEAD: usize = 256;

pub fn is_control(byte: u8) -> bool {
    byte < b' ' && byte != b'\n' && byte != b'\t'
}

pub fn is_clean(text: &[u8]) -> bool {
    // Without a short circuit, the compiler checks many bytes at once.
    !text.iter().fold(false, |is_odd, byte| {
        is_odd | is_control(*byte) | !byte.is_ascii()
    })
}

/// Drops escapes, control characters and stray byte order marks, and mends line ends and spaces.
pub fn clean(mut text: &[u8], clean: &mut Vec<u8>) {
    let is_notable = |byte: &u8| is_control(*byte) || matches!(byte, 0xc2 | 0xef | 0xfe | 0xff);
    while let Some(plain) = text.iter().position(is_notable) {
        clean.extend_from_slice(&text[..plain]);
        text = &text[plain..];
        let (skipped, instead): (usize, &[u8]) = match text {
            [byte, next, ..] if may_stand_for_a_letter(*byte, *next, clean) => (1, &text[..1]),
            [ESCAPE, ..] => (escape_length(text), b""),
            // With the NULs, this is what PowerShell's `>>` appends to a file.
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => (2, b""),
            [b'\r', rest @ ..] => (1, carriage_return(rest)),
            [byte, ..] if is_control(*byte) => (1, b""),
            _ if text.starts_with(BOM) => (BOM.len(), b""),
            _ if text.starts_with(NO_BREAK_SPACE) && is_syntax(clean) => (2, b" "),
            _ => (1, &text[..1]),
        };
        clean.extend_from_slice(instead);
        text = &text[skipped..];
    }
    clean.extend_from_slice(text);
}

/// A backspace or a bare escape inside a line changed what the terminal showed, so the line is not
/// whole without it. It stays, and no parser takes it.
fn may_stand_for_a_letter(byte: u8, next: u8, before: &[u8]) -> bool {
    let is_bare_escape = byte == ESCAPE && !b"[](=>".contains(&next);
    (byte == BACKSPACE || is_bare_escape)
        && !is_control(next)
        && before.last().is_some_and(|last| *last != b'\n')
}

fn carriage_return(after: &[u8]) -> &'static [u8] {
    let mut next = after.iter().take(8).filter(|byte| **byte != 0);
    match (next.next(), next.next()) {
        (Some(b'\n'), _) => b"\r",
        (Some(b'\r'), Some(b'\n')) => b"",
        _ => b"\n",
    }
}

/// Whether a space after this text would be indentation, or would follow a key's colon or a dash.
fn is_syntax(text: &[u8]) -> bool {
    if !matches!(text.last(), None | Some(b'\n' | b' ' | b'-' | b':')) {
        return false;
    }
    let tail = &text[text.len().saturating_sub(LONGEST_LEAD)..];
    let line = &tail[memchr::memrchr(b'\n', tail).map_or(0, |end| end + 1)..];
    if line.len() == LONGEST_LEAD {
        return false;
    }
    match line.iter().position(|byte| !b" -".contains(byte)) {
        Some(key) => line.ends_with(b":") && !line[key..].contains(&b' '),
        None => true,
    }
}

fn escape_length(text: &[u8]) -> usize {
    let until = |is_last: fn(&u8) -> bool| {
        text.iter()
            .skip(2)
            .take(256)
            .take_while(|byte| **byte != b'\n')
            .position(is_last)
            .map_or(1, |end| end + 3)
    };
    match text.get(1) {
        Some(b'[') => {
            let length = until(|byte| (0x40..=0x7e).contains(byte));
            // A shell ends bracketed paste with a bare carriage return, which is no new line.
            let ends_paste = text[..length].ends_with(b"?2004l");
            length + usize::from(ends_paste && text.get(length) == Some(&b'\r'))
        }
        Some(b']') => until(|byte| matches!(byte, 7 | b'\\')),
        Some(b'(') => 3.min(text.len()),
        _ => 1,
    }
}
