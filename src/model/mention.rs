//! How a change names a kind, which need not be one that a family reads.

use super::kind::{Kind, KindInfo};

/// A kind as a manifest or the command line names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KindName {
    /// From `apiVersion` and `kind`.
    Exact { api_version: String, kind: String },
    /// kubectl's `KIND[[.VERSION].GROUP]`: the kind, plural or short name, in any letter case.
    Typed(String),
}

/// The group of an `apiVersion`, and its version.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.rsplit_once('/').unwrap_or(("", api_version))
}

/// The plural that kubectl guesses where no server tells it.
fn guess_plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    if let Some(stem) = kind.strip_suffix('y') {
        return format!("{stem}ies");
    }
    let ending = if kind.ends_with('s') { "es" } else { "s" };
    kind + ending
}

impl KindName {
    pub fn names(&self, kind: Kind) -> bool {
        let info = kind.info();
        let others = [&[info.plural], info.short].concat();
        self.fits(info.group, info.name, &others)
    }

    /// For a kind of which only what an object says is known.
    pub fn names_unread(&self, api_version: &str, kind: &str) -> bool {
        let (group, _) = split_api_version(api_version);
        self.fits(group, kind, &[&guess_plural(kind)])
    }

    /// `others` are the kind's plural and short names.
    pub fn fits(&self, group: &str, name: &str, others: &[&str]) -> bool {
        let typed = match self {
            KindName::Exact { api_version, kind } => {
                return kind == name && split_api_version(api_version).0 == group;
            }
            KindName::Typed(typed) => typed.to_lowercase(),
        };
        let (word, rest) = typed.split_once('.').unwrap_or((&typed, ""));
        let after_version = rest.split_once('.').is_some_and(|(version, rest)| {
            let number = version.strip_prefix('v').unwrap_or_default();
            number.starts_with(|c: char| c.is_ascii_digit()) && rest == group
        });
        let is_named = name.eq_ignore_ascii_case(word) || others.contains(&word);
        is_named && (rest.is_empty() || rest == group || after_version)
    }
}

impl std::fmt::Display for KindName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            KindName::Exact { kind: word, .. } | KindName::Typed(word) => f.write_str(word),
        }
    }
}

impl Kind {
    /// A kind that no family reads, for an object that a change names. Its description lives
    /// until the program ends, as that of any kind does.
    pub fn unread(api_version: &str, name: &str) -> Kind {
        let (group, version) = split_api_version(api_version);
        let version: &str = version.to_owned().leak();
        Kind(Box::leak(Box::new(KindInfo {
            group: group.to_owned().leak(),
            name: name.to_owned().leak(),
            plural: guess_plural(name).leak(),
            versions: vec![version].leak(),
            ..KindInfo::EVIDENCE
        })))
    }
}
