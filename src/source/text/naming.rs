//! Which kinds a text names, where it cannot be parsed to find out.

use crate::model::{Kind, Kinds};
use memchr::memmem;

const MOST_VALUES: usize = 10_000;

/// What a text says after `kind` and `apiVersion`, at any depth.
struct Types<'t> {
    kinds: Vec<&'t [u8]>,
    versions: Vec<&'t [u8]>,
}

/// The wanted kinds that a text names as its own.
pub fn named_in(wanted: &Kinds, text: &[u8]) -> Vec<Kind> {
    let types = Types::of(text);
    let named = wanted.iter().filter(|kind| types.name(**kind));
    named.copied().collect()
}

/// The same for damaged text, in which the damage may have struck the very kind or group.
pub fn suspected_in(wanted: &Kinds, text: &[u8]) -> Vec<Kind> {
    let types = Types::of(text);
    let is_garbled = |values: &[&[u8]]| values.iter().any(|value| !is_one_word(value));
    let kind_is_lost = types.kinds.iter().all(|value| is_name(value, "List"));
    let kind_is_garbled = kind_is_lost || is_garbled(&types.kinds);
    let group_is_garbled = is_garbled(&types.versions);
    let is_suspect = |kind: &&Kind| {
        if types.name(**kind) || kind.is_built_in() {
            return types.name(**kind);
        }
        let group = kind.info().group;
        if types.have_group(group) {
            return kind_is_garbled || has_word(text, kind.name());
        }
        types.have_name(kind.name()) && (group_is_garbled || has_word(text, group))
    };
    wanted.iter().filter(is_suspect).copied().collect()
}

/// Whether any `kind` in the text has the name of a wanted one, in whichever group.
pub fn has_name_of(wanted: &Kinds, text: &[u8]) -> bool {
    values_of("kind", text).any(|value| wanted.iter().any(|kind| is_name(value, kind.name())))
}

impl<'t> Types<'t> {
    fn of(text: &'t [u8]) -> Types<'t> {
        Types {
            kinds: values_of("kind", text).collect(),
            versions: values_of("apiVersion", text).collect(),
        }
    }

    fn have_name(&self, name: &str) -> bool {
        self.kinds.iter().any(|value| is_name(value, name))
    }

    fn have_group(&self, group: &str) -> bool {
        let is_it = |value: &&[u8]| after(value, group).is_some_and(|rest| rest.starts_with(b"/"));
        self.versions.iter().any(is_it)
    }

    fn name(&self, kind: Kind) -> bool {
        let has_name = self.have_name(kind.name());
        if kind.is_built_in() || self.versions.is_empty() {
            return has_name;
        }
        (has_name || self.kinds.is_empty()) && self.have_group(kind.info().group)
    }
}

/// The text from each value of the key on.
fn values_of<'t>(key: &'static str, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
    let value_at = move |at: usize| {
        let rest = &text[at + key.len()..];
        let filler = rest.iter().take_while(|byte| b"\"' \t:".contains(byte));
        let (filler, value) = rest.split_at(filler.count());
        filler.contains(&b':').then_some(value)
    };
    let found = memmem::find_iter(text, key);
    found.filter_map(value_at).take(MOST_VALUES)
}

/// What follows the word at the start of the text, even if a terminal has wrapped it.
fn after<'t>(mut text: &'t [u8], word: &str) -> Option<&'t [u8]> {
    for letter in word.bytes() {
        while let [b'\r' | b'\n', rest @ ..] = text {
            text = rest;
        }
        text = text.strip_prefix(&[letter])?;
    }
    Some(text)
}

fn is_name(value: &[u8], name: &str) -> bool {
    after(value, name).is_some_and(ends_name)
}

/// Whether a kind's name, or that of its list, ends before this text.
pub fn ends_name(rest: &[u8]) -> bool {
    let rest = rest.strip_prefix(b"List").unwrap_or(rest);
    !rest.first().is_some_and(u8::is_ascii_alphanumeric)
}

fn has_word(text: &[u8], word: &str) -> bool {
    memmem::find_iter(text, word).any(|at| {
        let before = text[..at].last();
        !before.is_some_and(u8::is_ascii_alphanumeric) && ends_name(&text[at + word.len()..])
    })
}

/// Whether the value is a word that ends as one does in YAML or JSON.
fn is_one_word(value: &[u8]) -> bool {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"./-".contains(byte);
    let (word, rest) = value.split_at(value.iter().take_while(is_part).count());
    let unquoted = rest.strip_prefix(b"\"").or(rest.strip_prefix(b"'"));
    if unquoted.is_none() && rest.starts_with(b",\"") {
        return false;
    }
    let next = unquoted.unwrap_or(rest).iter().find(|byte| **byte != b' ');
    !word.is_empty() && next.is_some_and(|byte| b"\r\n,}#".contains(byte))
}
