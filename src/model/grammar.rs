//! The one grammar of paths and patterns.
//!
//! `a.b[0].c` and `labels["example.com/key"]` name one place. In a pattern, `disks[*]` is every
//! entry of a list or map, `disks[name=*]` one entry for each `name`, `disks[boot]` the entry
//! whose `boot` is true, and `disks[!name]` the one with no `name`.

use std::borrow::Cow;

/// One step of a path or a pattern, as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hop<'t> {
    Key(Cow<'t, str>),
    Index(usize),
    Every,
    EachBy(&'t str),
    Having(&'t str),
    Lacking(&'t str),
}

/// The steps of `text`. It allocates only for a quoted key with an escape.
pub fn hops(mut text: &str) -> impl Iterator<Item = Hop<'_>> + Clone {
    std::iter::from_fn(move || {
        text = text.strip_prefix('.').unwrap_or(text);
        if text.is_empty() {
            return None;
        }
        let (hop, rest) = match text.strip_prefix('[') {
            Some(inner) => quoted(inner).unwrap_or_else(|| bracketed(inner)),
            None => {
                let end = text.bytes().position(|byte| byte == b'.' || byte == b'[');
                let (key, rest) = text.split_at(end.unwrap_or(text.len()));
                (Hop::Key(key.into()), rest)
            }
        };
        text = rest;
        Some(hop)
    })
}

fn quoted(inner: &str) -> Option<(Hop<'_>, &str)> {
    let (key, rest) = inner.strip_prefix('"')?.split_once("\"]")?;
    if !key.contains('\\') {
        return Some((Hop::Key(key.into()), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(inner).into_iter::<String>();
    let key = strings.next()?.ok()?;
    let rest = inner[strings.byte_offset()..].strip_prefix(']')?;
    Some((Hop::Key(key.into()), rest))
}

fn bracketed(inner: &str) -> (Hop<'_>, &str) {
    let (pick, rest) = inner.split_once(']').unwrap_or((inner, ""));
    let hop = if pick == "*" {
        Hop::Every
    } else if let Ok(index) = pick.parse() {
        Hop::Index(index)
    } else if let Some(name) = pick.strip_prefix('!') {
        Hop::Lacking(name)
    } else if let Some(name) = pick.strip_suffix("=*") {
        Hop::EachBy(name)
    } else {
        Hop::Having(pick)
    };
    (hop, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_step_is_read() {
        let key = |key: &'static str| Hop::Key(key.into());
        let read: Vec<Hop> = hops(r#"a[2]["b.c/d"][*].e[name=*][boot][!name]"#).collect();
        let wanted = [
            key("a"),
            Hop::Index(2),
            key("b.c/d"),
            Hop::Every,
            key("e"),
            Hop::EachBy("name"),
            Hop::Having("boot"),
            Hop::Lacking("name"),
        ];
        assert_eq!(read, wanted);
    }
}
