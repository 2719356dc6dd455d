//! A place in a pool's description. A Shoot and a Worker hold the same value under different names,
//! and a pool inherits some from its Shoot, so the model reads values through their places.

use crate::model::{Difference, Field, Known, Missing, Part, Partial, Partly, Path, Text, View};
use serde_json::Value;
use std::collections::BTreeSet;

/// A place, which may be empty. Nothing is read until it is asked for.
#[derive(Clone, Copy)]
pub struct Setting<'w> {
    anchor: View<'w>,
    pattern: &'static str,
}

impl<'w> From<View<'w>> for Setting<'w> {
    fn from(anchor: View<'w>) -> Setting<'w> {
        Setting {
            anchor,
            pattern: "",
        }
    }
}

impl<'w> Setting<'w> {
    pub fn of<T>(anchor: View<'w>, field: Field<T>) -> Setting<'w> {
        Setting {
            anchor,
            pattern: field.pattern(),
        }
    }

    /// A place inside this one. If this one is empty or unknown, so is that, and this stands for it.
    pub fn at(self, pattern: &'static str) -> Setting<'w> {
        match self.view() {
            Ok(Some(anchor)) => Setting { anchor, pattern },
            _ => self,
        }
    }

    /// The other place, if this one is known to be empty.
    pub fn or(self, other: Setting<'w>) -> Setting<'w> {
        match self.view() {
            Ok(None) => other,
            _ => self,
        }
    }

    pub fn view(self) -> Known<Option<View<'w>>> {
        self.anchor.get(self.field::<Part>())
    }

    pub fn is_set(self) -> Known<bool> {
        Ok(self.view()?.is_some())
    }

    /// A scalar as it is spelt. Empty text is there, as it is behind a pointer in Go.
    pub fn text(self) -> Known<Option<&'w str>> {
        match self.anchor.get(self.field::<Text>())? {
            Some(text) => Ok(Some(text)),
            None => Ok(self.is_set()?.then_some("")),
        }
    }

    pub fn required_text(self) -> Known<&'w str> {
        self.anchor.require(self.field::<Text>())
    }

    /// A flag, or a label that spells one.
    pub fn is_true(self) -> Known<bool> {
        Ok(self.text()? == Some("true"))
    }

    /// The entries of a list, or the values of a map.
    pub fn entries(self) -> Known<Vec<Setting<'w>>> {
        let Some(view) = self.view()? else {
            return Ok(Vec::new());
        };
        let entries = view.each(Field::<Part>::new("[*]"))?;
        Ok(entries.into_iter().map(Setting::from).collect())
    }

    /// The keys of a map in order, each with its value.
    pub fn named_entries(self) -> Known<Vec<(&'w str, Setting<'w>)>> {
        let mut found = Vec::new();
        for (key, value) in self.anchor.entries::<Part>(self.field())? {
            found.extend(value?.map(|value| (key, Setting::from(value))));
        }
        Ok(found)
    }

    /// Null if it is empty.
    pub fn value(self) -> Known<Value> {
        self.partial()?.whole()
    }

    pub fn path(self) -> Path {
        self.anchor.path_of(self.field::<Part>())
    }

    pub fn malformed(self) -> Missing {
        Missing::Malformed(self.anchor.place(self.field::<Part>()))
    }

    /// Whether the two are one place of one object, perhaps before and after a change.
    pub fn is_same_place(self, other: Setting) -> bool {
        self.anchor.is_same_object(other.anchor) && self.path() == other.path()
    }

    /// The leaves in which `new` differs, by their paths in `new`. One that is known to differ
    /// is reported whatever else is unknown.
    pub fn changes_to(self, new: Setting) -> Known<Vec<Difference>> {
        self.changes_where(new, |_| true)
    }

    /// The same, of the leaves whose path from here `matters`.
    pub fn changes_where(
        self,
        new: Setting,
        matters: impl Fn(&Path) -> bool,
    ) -> Known<Vec<Difference>> {
        differences(self.partial()?, new.partial()?, || new.path(), matters)
    }

    /// Its leaves, as differences from nothing.
    pub fn added(self) -> Known<Vec<Difference>> {
        differences(
            Partial::default(),
            self.partial()?,
            || self.path(),
            |_| true,
        )
    }

    /// Its leaves, as differences from an empty place at `path`.
    pub fn removed_from(self, path: &Path) -> Known<Vec<Difference>> {
        differences(
            self.partial()?,
            Partial::default(),
            || path.clone(),
            |_| true,
        )
    }

    fn partial(self) -> Known<Partial> {
        Ok(self.anchor.get(self.field::<Partly>())?.unwrap_or_default())
    }

    fn field<T>(self) -> Field<T> {
        Field::new(self.pattern)
    }
}

/// `base` is asked only if something differs, since a path is found by a search of the object.
fn differences(
    before: Partial,
    after: Partial,
    base: impl Fn() -> Path,
    matters: impl Fn(&Path) -> bool,
) -> Known<Vec<Difference>> {
    let mut leaves = BTreeSet::new();
    if before.value != after.value {
        add_leaves(&before.value, Path::default(), &mut leaves);
        add_leaves(&after.value, Path::default(), &mut leaves);
    }
    let mut found = Vec::new();
    for leaf in leaves.iter().filter(|leaf| matters(leaf)) {
        if let (Ok(expected), Ok(actual)) = (before.at(leaf), after.at(leaf))
            && expected != actual
        {
            found.push(Difference {
                path: base().join(leaf),
                expected: expected.clone(),
                actual: actual.clone(),
            });
        }
    }
    let mut unknown = before.unknown.into_iter().chain(after.unknown);
    match unknown.find(|(path, _)| matters(path)) {
        Some((_, missing)) if found.is_empty() => Err(missing),
        _ => Ok(found),
    }
}

fn add_leaves(value: &Value, path: Path, leaves: &mut BTreeSet<Path>) {
    match value {
        Value::Null => {}
        Value::Object(map) => {
            for (key, inner) in map {
                add_leaves(inner, path.key(key), leaves);
            }
        }
        Value::Array(items) => {
            for (index, inner) in items.iter().enumerate() {
                add_leaves(inner, path.index(index), leaves);
            }
        }
        _ => {
            leaves.insert(path);
        }
    }
}

pub fn paths(differences: &[Difference]) -> impl Iterator<Item = Path> {
    differences.iter().map(|difference| difference.path.clone())
}

/// Whether the path lies at or below one of these.
pub fn is_within(path: &Path, prefixes: &[&str]) -> bool {
    prefixes
        .iter()
        .any(|prefix| path.starts_with(&Path::from(*prefix)))
}
