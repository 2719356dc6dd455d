//! The byte search that spares parsing what cannot hold a wanted object.

use crate::model::{Kind, Kinds};
use crate::source::extras::Extras;
use aho_corasick::AhoCorasick;
use memchr::memmem;

/// What every id of a scale set or a VM has, in each letter case that Azure prints.
const AZURE: [&str; 3] = ["/virtualMachine", "/virtualmachine", "/VIRTUALMACHINE"];
/// With an escape, any word can be spelt without its letters.
const ESCAPES: [&str; 3] = ["\\u00", "\\x", "\\\n"];

pub struct Filter {
    wanted: Kinds,
    extras: Extras,
    words: Vec<String>,
    /// With none, everything is read.
    search: Option<AhoCorasick>,
}

impl Filter {
    pub fn new(wanted: &Kinds) -> Filter {
        Filter::with_extras(wanted, &Extras::default())
    }

    pub fn with_extras(wanted: &Kinds, extras: &Extras) -> Filter {
        let mut words: Vec<&str> = wanted
            .iter()
            .map(|kind| {
                if kind.is_built_in() {
                    kind.name()
                } else {
                    kind.info().group
                }
            })
            .chain(["kind: List"])
            .chain(AZURE)
            .chain(ESCAPES)
            .chain(extras.names())
            .collect();
        words.sort_unstable();
        words.dedup();
        Filter {
            wanted: wanted.clone(),
            search: AhoCorasick::new(&words).ok(),
            extras: extras.clone(),
            words: words.into_iter().map(str::to_owned).collect(),
        }
    }

    /// Takes no short cut, by path or by bytes.
    #[cfg(test)]
    pub fn exhaustive(wanted: &Kinds) -> Filter {
        Filter {
            search: None,
            ..Filter::new(wanted)
        }
    }

    pub fn takes_short_cuts(&self) -> bool {
        self.search.is_some()
    }

    pub fn wanted(&self) -> &Kinds {
        &self.wanted
    }

    pub fn extras(&self) -> &Extras {
        &self.extras
    }

    pub fn may_hold(&self, text: &[u8]) -> bool {
        let Some(search) = &self.search else {
            return true;
        };
        search.find_iter(text).any(|found| {
            let is_name = self.words[found.pattern().as_usize()]
                .starts_with(|c: char| c.is_ascii_uppercase());
            !is_name || ends_name(&text[found.end()..])
        })
    }

    /// For text that does not parse: the wanted kinds that it names as its own.
    pub fn named_in(&self, text: &[u8]) -> Vec<Kind> {
        let values_of = |key: &str| -> Vec<&[u8]> {
            let is_filler = |byte: &u8| b"\"' \t:".contains(byte);
            let after = memmem::find_iter(text, key).map(|at| &text[at + key.len()..]);
            let assigned = after.filter(|rest| {
                rest.iter()
                    .take_while(|byte| is_filler(byte))
                    .any(|byte| *byte == b':')
            });
            assigned
                .map(|rest| &rest[rest.iter().take_while(|byte| is_filler(byte)).count()..])
                .take(10_000)
                .collect()
        };
        let (kinds, versions) = (values_of("kind"), values_of("apiVersion"));
        let is_named = |kind: &Kind| {
            let has_name = kinds.iter().any(|value| {
                value
                    .strip_prefix(kind.name().as_bytes())
                    .is_some_and(ends_name)
            });
            let has_group = versions.iter().any(|value| {
                value
                    .strip_prefix(kind.info().group.as_bytes())
                    .is_some_and(|rest| rest.starts_with(b"/"))
            });
            if kind.is_built_in() {
                has_name
            } else {
                (has_name || kinds.is_empty()) && has_group || (has_name && versions.is_empty())
            }
        };
        self.wanted.iter().copied().filter(is_named).collect()
    }
}

pub fn names_azure(text: &[u8]) -> bool {
    AZURE
        .iter()
        .any(|word| memmem::find(text, word.as_bytes()).is_some())
        && memmem::find(text, b"\"id\"").is_some()
}

fn ends_name(after: &[u8]) -> bool {
    after
        .strip_prefix(b"List")
        .unwrap_or(after)
        .first()
        .is_none_or(|byte| !byte.is_ascii_alphanumeric())
}
