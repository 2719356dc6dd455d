//! What a command asks to be held of objects, beyond the fields that rules read.

use super::history;
use super::sanitize::{self, Sanitized};
use crate::families::catalog;
use crate::model::packed::Node;
use crate::model::{Json, Kind, KindName, Object, Origin, Original};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The default is nothing more, which is what an audit needs.
#[derive(Clone, Default)]
pub struct Extras {
    has_history: bool,
    /// The objects that a change names, by name.
    named: Arc<BTreeMap<String, Vec<KindName>>>,
}

impl Extras {
    /// Every object keeps its [`History`](crate::model::History).
    pub fn history() -> Extras {
        Extras {
            has_history: true,
            ..Extras::default()
        }
    }

    /// These objects are read whatever their kind, and keep their [`Original`].
    pub fn originals<'n>(objects: impl IntoIterator<Item = (&'n KindName, &'n str)>) -> Extras {
        let mut named: BTreeMap<String, Vec<KindName>> = BTreeMap::new();
        for (kind, name) in objects {
            named.entry(name.to_owned()).or_default().push(kind.clone());
        }
        Extras {
            has_history: false,
            named: Arc::new(named),
        }
    }

    /// The names that a search for words must find, since their kinds may be any.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let is_searched_for = |name: &KindName| {
            let mut kinds = catalog::kinds().iter();
            kinds.any(|kind| !kind.is_built_in() && name.names(*kind))
        };
        let named = self.named.iter();
        named
            .filter(move |(_, kinds)| !kinds.iter().all(is_searched_for))
            .map(|(name, _)| name.as_str())
    }

    fn kinds_for(&self, value: &Value) -> impl Iterator<Item = &KindName> {
        let name = value["metadata"]["name"].as_str();
        name.and_then(|name| self.named.get(name))
            .into_iter()
            .flatten()
    }

    /// The kind of an object that is asked for by name, whether or not a rule reads it.
    pub(super) fn kind_of(&self, value: &Value) -> Option<Kind> {
        let mut names = self.kinds_for(value).peekable();
        names.peek()?;
        let (api_version, name) = (value.word("apiVersion")?, value.word("kind")?);
        match catalog::identify(api_version, name) {
            Some(kind) => names.any(|named| named.names(kind)).then_some(kind),
            None => names
                .any(|named| named.names_unread(api_version, name))
                .then(|| Kind::unread(api_version, name)),
        }
    }

    /// An object that was asked for by name, as a cluster gave it.
    pub fn live_object(&self, value: Value) -> Option<Object> {
        let kind = self.kind_of(&value)?;
        Some(self.sanitize(kind, value, Origin::live())?.object)
    }

    /// As [`sanitize::sanitize_packed`]. It also gives up on an object of which more is asked.
    pub(super) fn sanitize_packed(
        &self,
        kind: Kind,
        document: Node,
        origin: Origin,
    ) -> Option<Object> {
        let name = document.get("metadata")?.word("name")?;
        if self.named.contains_key(name) {
            return None;
        }
        let mut object = sanitize::sanitize_packed(kind, document, origin)?;
        if self.has_history && sanitize::has_history(document) {
            object.history = history::of_metadata(kind, document.get("metadata")?);
        }
        Some(object)
    }

    /// As [`sanitize::sanitize`], and holds what was asked for.
    pub(super) fn sanitize(&self, kind: Kind, value: Value, origin: Origin) -> Option<Sanitized> {
        let is_relevant = sanitize::is_relevant(kind, &value);
        let is_named = self.kinds_for(&value).any(|named| named.names(kind));
        if !is_relevant && !is_named {
            return None;
        }
        let original = is_named.then(|| Original {
            value: Arc::new(value.clone()),
            is_foreign: !is_relevant,
        });
        let history = self.has_history.then(|| history::of(kind, &value));
        let mut sanitized = sanitize::sanitize_any(kind, value, origin);
        sanitized.object.original = original;
        sanitized.object.history = history.unwrap_or_default();
        Some(sanitized)
    }
}
