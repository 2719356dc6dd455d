//! One part of a hash: the items that it adds, and the leaves that they come from.

use crate::families::gardener::pools::pool::Pool;
use crate::families::gardener::pools::setting::Setting;
use crate::model::{Difference, Known, Path, View};
use std::collections::BTreeMap;

/// Reads an ingredient of a pool.
pub type Read = for<'w> fn(&Pool<'w>) -> Known<Reading<'w>>;
/// Looks up, in the Worker, a name or an id that the cloud gave to a pool in a zone.
pub type LookUp = for<'w> fn(View<'w>, &Pool<'w>, Option<&str>) -> Known<Option<&'w str>>;

/// The ingredients that are not hashed alike by every release, or that Gardener may fill in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Version,
    Image,
    Kubelet,
    /// `providerConfig` and `dataVolumes`.
    ProviderData,
    Other,
}

/// One part of a hash.
pub struct Ingredient {
    pub topic: Topic,
    pub read: Read,
    /// If set, what is hashed is this name or id, which changes whenever the reading does.
    pub assigned: Option<LookUp>,
}

impl Ingredient {
    pub const fn new(topic: Topic, read: Read) -> Ingredient {
        Ingredient {
            topic,
            read,
            assigned: None,
        }
    }

    pub const fn assigned(self, look_up: LookUp) -> Ingredient {
        Ingredient {
            assigned: Some(look_up),
            ..self
        }
    }
}

/// What an ingredient is for one pool.
pub struct Reading<'w> {
    pub items: Vec<String>,
    /// The place that holds it.
    base: Setting<'w>,
    leaves: Vec<Leaf<'w>>,
}

/// A value as it is hashed, and its place.
struct Leaf<'w> {
    text: String,
    place: Setting<'w>,
}

impl<'w> Reading<'w> {
    pub fn at(base: Setting<'w>) -> Reading<'w> {
        Reading {
            items: Vec::new(),
            base,
            leaves: Vec::new(),
        }
    }

    /// The scalars at these places below `base`, each an item unless it is absent.
    pub fn of(base: Setting<'w>, keys: &[&'static str]) -> Known<Reading<'w>> {
        let mut reading = Reading::at(base);
        for key in keys {
            reading.add_if_set(base.at(key))?;
        }
        Ok(reading)
    }

    pub fn add(&mut self, text: impl Into<String>, place: Setting<'w>) {
        let text = text.into();
        self.items.push(text.clone());
        self.depends_on(text, place);
    }

    pub fn add_if_set(&mut self, place: Setting<'w>) -> Known<()> {
        if let Some(text) = place.text()? {
            self.add(text, place);
        }
        Ok(())
    }

    /// Records a leaf that decides an item without being one.
    pub fn depends_on(&mut self, text: impl Into<String>, place: Setting<'w>) {
        let text = text.into();
        self.leaves.push(Leaf { text, place });
    }

    /// Makes one item of all that there are.
    pub fn joined(mut self, separator: &str) -> Reading<'w> {
        if !self.items.is_empty() {
            self.items = vec![self.items.join(separator)];
        }
        self
    }

    /// The leaves that make `new` hash differently. There may be none, as when `{}` is added.
    pub fn changes_to(&self, new: &Reading) -> Known<Vec<Difference>> {
        let (before, after) = (self.by_path(), new.by_path());
        let (old_base, new_base) = (self.base.path(), new.base.path());
        let mut found = Vec::new();
        for (path, old) in &before {
            match after.get(path) {
                Some(leaf) if leaf.text == old.text => {}
                Some(leaf) => found.extend(old.place.changes_to(leaf.place)?),
                None if old.place.path().starts_with(&old_base) => {
                    found.extend(old.place.removed_from(&new_base.join(path))?);
                }
                None => {}
            }
        }
        for (path, leaf) in &after {
            if !before.contains_key(path) && leaf.place.path().starts_with(&new_base) {
                found.extend(leaf.place.added()?);
            }
        }
        Ok(found)
    }

    /// The whole of it as one difference.
    pub fn replaced_by(&self, new: &Reading) -> Known<Difference> {
        Ok(Difference {
            path: new.base.path(),
            expected: self.base.value()?,
            actual: new.base.value()?,
        })
    }

    /// By the path from the base, or else from the Shoot, which a Cluster holds at `spec.shoot`.
    fn by_path(&self) -> BTreeMap<Path, &Leaf<'w>> {
        let (base, copy) = (self.base.path(), Path::from("spec.shoot"));
        let relative = |path: Path| {
            let rest = path.strip_prefix(&base).or(path.strip_prefix(&copy));
            rest.unwrap_or(path)
        };
        self.leaves
            .iter()
            .map(|leaf| (relative(leaf.place.path()), leaf))
            .collect()
    }
}
