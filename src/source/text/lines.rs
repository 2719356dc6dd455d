//! What a line is, judged by its start.

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Blank,
    Comment,
    /// `---`.
    Separator,
    /// `...`, which ends a document, or stands for lines that someone left out.
    Ellipsis,
    /// Opens or closes a block of code in a ticket.
    Fence,
    Key(Vec<u8>),
    Dash,
    Json,
    /// `{` that opens YAML, not JSON.
    Flow,
    /// `}` or `]`.
    Close,
    /// What kubectl writes to standard error.
    Noise,
    /// `kubectl describe`, or the head of a table.
    Rendered,
    Other,
}

pub struct Line {
    pub indent: usize,
    pub shape: Shape,
}

const NOISE: [&[u8]; 6] = [
    b"Warning:",
    b"warning:",
    b"error:",
    b"Error from server",
    b"Error:",
    b"Unable to connect",
];
const FENCES: [&[u8]; 4] = [b"```", b"~~~", b"{code", b"{noformat"];

/// `text` starts with the line, and may run on past it.
pub fn classify(text: &[u8]) -> Line {
    let indent = text
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count();
    let rest = &text[indent..];
    let line = rest
        [..memchr::memchr(b'\n', &rest[..rest.len().min(2048)]).unwrap_or(rest.len().min(2048))]
        .trim_ascii_end();
    let is_word = |word: &[u8]| {
        line.strip_prefix(word)
            .is_some_and(|after| after.first().is_none_or(u8::is_ascii_whitespace))
    };
    let next = || {
        rest.iter()
            .skip(1)
            .copied()
            .find(|byte| !byte.is_ascii_whitespace())
    };
    let shape = match line {
        [] => Shape::Blank,
        [b'#', ..] => Shape::Comment,
        _ if is_word(b"---") => Shape::Separator,
        _ if is_word(b"...") => Shape::Ellipsis,
        _ if FENCES.iter().any(|fence| line.starts_with(fence)) => Shape::Fence,
        _ if is_word(b"-") => Shape::Dash,
        [b'{', ..] if matches!(next(), Some(b'"' | b'}') | None) => Shape::Json,
        [b'[', ..] if matches!(next(), Some(b'{' | b'[' | b']')) => Shape::Json,
        [b'{', b'{' | b'%', ..] => Shape::Other,
        [b'{', ..] => Shape::Flow,
        [b'}' | b']', ..] => Shape::Close,
        [b'E' | b'W' | b'I' | b'F', a, b, c, d, b' ', ..]
            if [a, b, c, d].iter().all(|digit| digit.is_ascii_digit()) =>
        {
            Shape::Noise
        }
        _ if NOISE.iter().any(|noise| line.starts_with(noise)) => Shape::Noise,
        _ if line.starts_with(b"API Version:") || is_table_head(line) => Shape::Rendered,
        _ => key(line).map_or(Shape::Other, |key| Shape::Key(key.to_vec())),
    };
    Line { indent, shape }
}

fn is_table_head(line: &[u8]) -> bool {
    (line.starts_with(b"NAME ") || line.starts_with(b"NAMESPACE "))
        && !line.iter().any(u8::is_ascii_lowercase)
}

/// The key that the line starts with. A capital starts prose or a label, never a top-level key of an object.
pub fn key(line: &[u8]) -> Option<&[u8]> {
    let length = line
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_.-/<\"'".contains(byte))
        .count();
    let after = line[length..].trim_ascii_start().strip_prefix(b":")?;
    let is_key = length > 0
        && !line[0].is_ascii_uppercase()
        && !line[0].is_ascii_digit()
        && after.first().is_none_or(u8::is_ascii_whitespace);
    let word = &line[..length];
    is_key.then(|| {
        if length > 2 && matches!(word[0], b'"' | b'\'') {
            &word[1..length - 1]
        } else {
            word
        }
    })
}

/// Whether the text may define a YAML anchor. A wrong yes costs only speed.
pub fn may_hold_anchor(text: &[u8]) -> bool {
    memchr::memchr_iter(b'&', text).any(|at| {
        let starts_token = at == 0 || b" \t\n[{,".contains(&text[at - 1]);
        starts_token
            && text
                .get(at + 1)
                .is_some_and(|next| !next.is_ascii_whitespace() && *next != b'&')
    })
}
