//! What a line is, judged by its start.

/// What a line starts.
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
    /// A marker of a merge conflict.
    Conflict,
    Other,
}

/// A line, by its start.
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
/// `=======` comes only between these, and by itself underlines a heading.
const CONFLICTS: [&[u8]; 3] = [b"<<<<<<<", b"|||||||", b">>>>>>>"];
const FENCES: [&[u8]; 4] = [b"```", b"~~~", b"{code", b"{noformat"];

/// `text` starts with the line, and may run on past it.
pub fn classify(text: &[u8]) -> Line {
    let indent = text
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count();
    let rest = &text[indent..];
    let line = first(rest, 2048).trim_ascii_end();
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
        [b'<' | b'>' | b'|', ..] if CONFLICTS.iter().any(|marker| is_word(marker)) => {
            Shape::Conflict
        }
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
        _ if is_message(line) => Shape::Noise,
        _ if line.starts_with(b"API Version:") || is_table_head(line) => Shape::Rendered,
        _ => key(line).map_or(Shape::Other, |key| Shape::Key(key.to_vec())),
    };
    Line { indent, shape }
}

fn is_table_head(line: &[u8]) -> bool {
    (line.starts_with(b"NAME ") || line.starts_with(b"NAMESPACE "))
        && !line.iter().any(u8::is_ascii_lowercase)
}

/// The first line of the text, without its end, and no longer than `longest`.
pub fn first(text: &[u8], longest: usize) -> &[u8] {
    let text = &text[..text.len().min(longest)];
    &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())]
}

/// The key that the line starts with. A capital starts prose or a label, never a top-level key.
pub fn key(line: &[u8]) -> Option<&[u8]> {
    match word_before_colon(line)? {
        [b'A'..=b'Z' | b'0'..=b'9', ..] | [] => None,
        [b'"', word @ .., b'"'] | [b'\'', word @ .., b'\''] => Some(word),
        [.., b'"'] => None,
        word => Some(word),
    }
}

fn word_before_colon(line: &[u8]) -> Option<&[u8]> {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.-/<\"'".contains(byte);
    let (word, rest) = line.split_at(line.iter().take_while(is_part).count());
    let after = rest.trim_ascii_start().strip_prefix(b":")?;
    after
        .first()
        .is_none_or(u8::is_ascii_whitespace)
        .then_some(word)
}

/// `Label: text`, which YAML takes for a key.
pub fn is_label(text: &[u8]) -> bool {
    let word = word_before_colon(first(text, 2048).trim_ascii());
    word.is_some_and(|word| word.first().is_some_and(u8::is_ascii_uppercase))
}

/// `- key:`, which is more likely YAML than a bullet.
pub fn is_keyed_item(text: &[u8]) -> bool {
    let item = first(text, 2048).trim_ascii_start().strip_prefix(b"- ");
    item.is_some_and(|item| key(item.trim_ascii_start()).is_some())
}

/// `name {` or `name = {`, as in Rego or HCL. What is left of a line of JSON has a quote or a colon.
pub fn opens_code(text: &[u8]) -> bool {
    let Some(before) = first(text, 2048).trim_ascii().strip_suffix(b" {") else {
        return false;
    };
    before.first().is_some_and(u8::is_ascii_alphabetic)
        && !before.contains(&b'"')
        && !before.ends_with(b":")
}

/// `+  key:`. A bullet has only one space.
pub fn is_added_in_a_diff(text: &[u8]) -> bool {
    let line = first(text, 2048).strip_prefix(b"+  ");
    line.is_some_and(|line| key(line.trim_ascii_start()).is_some() || is_keyed_item(line))
}

/// Whether two lines of a map have run into one.
pub fn has_two_keys(text: &[u8]) -> bool {
    memchr::memchr_iter(b':', first(text, 2048))
        .nth(1)
        .is_some()
}

/// PowerShell writes the program's name and ` : ` before what it prints to standard error.
pub fn without_program(line: &[u8]) -> &[u8] {
    let name = line.iter().take_while(|byte| !b" :".contains(byte)).count();
    line[name..].strip_prefix(b" : ").unwrap_or(line)
}

fn is_message(line: &[u8]) -> bool {
    let message = without_program(line);
    NOISE.iter().any(|noise| message.starts_with(noise))
}

/// Whether the line leaves its value to the lines below.
pub fn awaits_value(line: &[u8]) -> bool {
    let end = memchr::memmem::find(line, b" #").unwrap_or(line.len());
    let last = line[..end]
        .trim_ascii_end()
        .rsplit(|byte| *byte == b' ')
        .next();
    matches!(
        last,
        Some([.., b':'] | [b'|' | b'>' | b'&' | b'!', ..] | b"-")
    )
}

/// Whether the line may be the start of an object, with something before it.
pub fn is_head(line: &[u8]) -> bool {
    let holds = |key: &&str| memchr::memmem::find(line, key.as_bytes()).is_some();
    ["apiVersion", "kind"].iter().any(holds)
}

/// Whether nothing but a stray mark or two keeps the line from being a JSON object.
pub fn is_marked_json(line: &[u8]) -> bool {
    let start = memchr::memmem::find(first(line, 4), b"{\"");
    start.is_some_and(|start| !line[..start].iter().any(u8::is_ascii_alphanumeric))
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
