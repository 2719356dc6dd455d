//! The byte search that spares parsing what cannot hold a wanted object.

use super::naming::{self, ends_name};
use crate::model::Kinds;
use crate::source::extras::Extras;
use aho_corasick::AhoCorasick;
use memchr::memmem;

/// What every id of a scale set or a VM has, in each letter case that Azure prints.
const AZURE: [&str; 3] = ["/virtualMachine", "/virtualmachine", "/VIRTUALMACHINE"];
/// With an escape, any word can be spelt without its letters.
const ESCAPES: [&str; 3] = ["\\u00", "\\x", "\\\n"];
/// A List may be cut, and the other two are the reasons of a `Status` that refuses.
const ENVELOPES: [&str; 3] = ["kind: List", "Forbidden", "Unauthorized"];

/// What is wanted of the input.
pub struct Filter {
    wanted: Kinds,
    /// Those that are searched for by their group.
    custom: Kinds,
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
        let (built_in, custom): (Kinds, Kinds) = wanted.iter().partition(|kind| kind.is_built_in());
        let mut words: Vec<&str> = [ENVELOPES, AZURE, ESCAPES].concat();
        words.extend(built_in.iter().map(|kind| kind.name()));
        words.extend(custom.iter().map(|kind| kind.info().group));
        words.extend(extras.names());
        words.sort_unstable();
        words.dedup();
        Filter {
            wanted: wanted.clone(),
            custom,
            search: AhoCorasick::new(&words).ok(),
            extras: extras.clone(),
            words: words.into_iter().map(str::to_owned).collect(),
        }
    }

    /// Takes no short cut, by path, by bytes or in parsing.
    #[cfg(test)]
    pub fn exhaustive(&self) -> Filter {
        Filter {
            search: None,
            ..Filter::with_extras(&self.wanted, &self.extras)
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
        let has_word = search.find_iter(text).any(|found| {
            let word = &self.words[found.pattern().as_usize()];
            !word.starts_with(|c: char| c.is_ascii_uppercase()) || ends_name(&text[found.end()..])
        });
        // Damage may have struck the group.
        has_word || naming::has_name_of(&self.custom, text)
    }
}

/// Whether JSON has the id of a scale set or a VM. An ARM template has only their type, and a
/// Kubernetes object has no `id`.
pub fn names_azure(text: &[u8]) -> bool {
    const PROVIDER: &[u8] = b"/providers/Microsoft.Compute";
    let follows_provider =
        |at: usize| text[at.saturating_sub(PROVIDER.len())..at].eq_ignore_ascii_case(PROVIDER);
    let has_id = |word: &&str| memmem::find_iter(text, word).any(follows_provider);
    AZURE.iter().any(has_id) && memmem::find(text, b"\"id\"").is_some()
}
