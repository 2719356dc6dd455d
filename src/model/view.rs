//! All that a rule gets of an object. Every read answers with a value, "absent" or what is missing.

use super::field::{Field, Flag, Int, Part, Partly, Text, Time, Whole};
use super::grammar::{Hop, hops};
use super::kind::Kind;
use super::known::{self, Known, Missing, Place};
use super::object::{Key, Obj, Provenance};
use super::packed::{Content, Marking, Node};
use super::partial::Partial;
use super::path::Path;
use super::standard::{condition, conditions};
use serde_json::Value;

/// An object, or a part of one such as a list's entry or an embedded copy.
#[derive(Clone, Copy)]
pub struct View<'w> {
    object: &'w Obj,
    node: Node<'w>,
}

/// A key of a map, and its value.
pub type Keyed<'w, T> = (&'w str, Known<Option<T>>);

/// How a field's type is read from a node that is neither null nor unknown.
pub trait Shape {
    /// What the reader gets.
    type Read<'w>;

    fn read<'w>(view: View<'w>, content: Content<'w>) -> Known<Option<Self::Read<'w>>>;
}

impl<'w> View<'w> {
    pub fn of(object: &'w Obj) -> View<'w> {
        View {
            object,
            node: object.packed().root(),
        }
    }

    /// `Ok(None)` is "known to be absent". A masked or withheld place, or one below it, is `Err`.
    pub fn get<T: Shape>(self, field: Field<T>) -> Known<Option<T::Read<'w>>> {
        match self.descend(hops(field.pattern()))? {
            Some(view) => view.read::<T>(),
            None => Ok(None),
        }
    }

    /// For a field without which nothing can be said.
    pub fn require<T: Shape>(self, field: Field<T>) -> Known<T::Read<'w>> {
        self.get(field)?
            .ok_or_else(|| Missing::Absent(self.place(field)))
    }

    /// Whether it is there and not null. Empty text is there.
    pub fn has<T>(self, field: Field<T>) -> Known<bool> {
        match self.descend(hops(field.pattern()))? {
            Some(view) => Ok(!matches!(view.content()?, Content::Null)),
            None => Ok(false),
        }
    }

    /// Absent is false, as in Go.
    pub fn is_true(self, field: Field<Flag>) -> Known<bool> {
        Ok(self.get(field)? == Some(true))
    }

    pub fn is(self, field: Field<Text>, wanted: &str) -> Known<bool> {
        Ok(self.get(field)?.unwrap_or_default() == wanted)
    }

    /// Every value of a field with `[*]` in it, if all are known.
    pub fn each<T: Shape>(self, field: Field<T>) -> Known<Vec<T::Read<'w>>> {
        self.each_known(field).into_iter().collect()
    }

    /// The same, one answer for each, for [`known::any`] and the like.
    pub fn each_known<T: Shape>(self, field: Field<T>) -> Vec<Known<T::Read<'w>>> {
        let mut found = Vec::new();
        self.gather(hops(field.pattern()), &mut |view| {
            found.extend(view.and_then(View::read::<T>).transpose());
        });
        found
    }

    /// Whether one of the field's values is this one.
    pub fn includes(self, field: Field<Text>, wanted: &str) -> Known<bool> {
        known::any(
            self.each_known(field)
                .into_iter()
                .map(|own| Ok(own? == wanted)),
        )
    }

    /// The entry of a list whose `key` is `wanted`.
    pub fn entry(
        self,
        list: Field<Part>,
        key: Field<Text>,
        wanted: &str,
    ) -> Known<Option<View<'w>>> {
        let found = known::find(self.each_known(list), |entry| {
            entry.clone()?.is(key, wanted)
        });
        found?.transpose()
    }

    /// The entry of `status.conditions` with this type.
    pub fn condition(self, of_type: &str) -> Known<Option<View<'w>>> {
        self.entry(conditions::ALL, condition::TYPE, of_type)
    }

    /// `True`, `False` or `Unknown`, if the condition is there.
    pub fn condition_status(self, of_type: &str) -> Known<Option<&'w str>> {
        match self.condition(of_type)? {
            Some(entry) => entry.get(condition::STATUS),
            None => Ok(None),
        }
    }

    /// A label may be there and empty.
    pub fn label(self, key: &str) -> Known<Option<&'w str>> {
        self.labels()(key)
    }

    /// The same, for several keys in a row.
    pub fn labels(self) -> impl Fn(&str) -> Known<Option<&'w str>> {
        let steps = ["metadata", "labels"].into_iter();
        let labels = self.descend(steps.map(|key| Hop::Key(key.into())));
        move |key| {
            let Some(labels) = labels.as_ref().map_err(Missing::clone)? else {
                return Ok(None);
            };
            match labels.step(&Hop::Key(key.into()))? {
                Some(view) => Ok(Some(view.read::<Text>()?.unwrap_or_default())),
                None => Ok(None),
            }
        }
    }

    /// The keys of a map, each with its value.
    pub fn entries<T: Shape>(self, map: Field<Part>) -> Known<Vec<Keyed<'w, T::Read<'w>>>> {
        let Some(view) = self.get(map)? else {
            return Ok(Vec::new());
        };
        let Content::Map(entries) = view.content()? else {
            return Err(view.malformed());
        };
        Ok(entries
            .map(|(key, node)| (key, self.at(node).read::<T>()))
            .collect())
    }

    fn at(self, node: Node<'w>) -> View<'w> {
        View { node, ..self }
    }

    fn content(self) -> Known<Content<'w>> {
        match self.node.content() {
            Content::Masked => Err(Missing::Masked(self.here())),
            Content::Withheld => Err(Missing::Withheld(self.here())),
            known => Ok(known),
        }
    }

    fn read<T: Shape>(self) -> Known<Option<T::Read<'w>>> {
        match self.content()? {
            Content::Null => Ok(None),
            content => T::read(self, content),
        }
    }

    #[inline]
    fn step(self, hop: &Hop) -> Known<Option<View<'w>>> {
        match (self.node.entries(), hop) {
            (Some(entries), Hop::Key(key)) => Ok(entries.get(key).map(|node| self.at(node))),
            _ => self.step_outside_map(hop),
        }
    }

    fn step_outside_map(self, hop: &Hop) -> Known<Option<View<'w>>> {
        match (self.content()?, hop) {
            (Content::Null, _) => Ok(None),
            (Content::List(mut items), Hop::Index(index)) => {
                Ok(items.nth(*index).map(|node| self.at(node)))
            }
            _ => Err(self.malformed()),
        }
    }

    fn descend<'t>(mut self, steps: impl Iterator<Item = Hop<'t>>) -> Known<Option<View<'w>>> {
        for hop in steps {
            let Some(next) = self.step(&hop)? else {
                return Ok(None);
            };
            self = next;
        }
        Ok(Some(self))
    }

    fn gather<'t>(
        self,
        mut steps: impl Iterator<Item = Hop<'t>> + Clone,
        found: &mut impl FnMut(Known<View<'w>>),
    ) {
        let Some(hop) = steps.next() else {
            return found(Ok(self));
        };
        let mut below = |node| self.at(node).gather(steps.clone(), found);
        match (&hop, self.node.content()) {
            (Hop::Every | Hop::EachBy(_), Content::List(items)) => items.for_each(below),
            (Hop::Every, Content::Map(entries)) => entries.for_each(|(_, node)| below(node)),
            _ => match self.step(&hop) {
                Ok(Some(view)) => below(view.node),
                Ok(None) => {}
                Err(missing) => found(Err(missing)),
            },
        }
    }

    /// Where this view lies in its object.
    pub fn path(self) -> Path {
        self.object.packed().root().path_to(self.node)
    }

    /// Where a field lies in the object. A pattern ends before its first wildcard.
    pub fn path_of<T>(self, field: Field<T>) -> Path {
        let exact = field.pattern().split("[*]").next().unwrap_or_default();
        self.path().join(exact)
    }

    pub fn place<T>(self, field: Field<T>) -> Place {
        Place {
            object: self.object.clone(),
            path: self.path_of(field),
        }
    }

    fn here(self) -> Place {
        Place {
            object: self.object.clone(),
            path: self.path(),
        }
    }

    fn malformed(self) -> Missing {
        Missing::Malformed(self.here())
    }

    /// Equal for two views that are written alike, so that one answer can serve both. It is no
    /// comparison: two masks may be written alike too.
    pub fn spelling(self) -> impl std::hash::Hash + Eq + 'w {
        self.node
    }

    /// The same for one of its fields.
    pub fn spelling_of<T>(self, field: Field<T>) -> Known<Option<impl Eq + use<'w, T>>> {
        Ok(self.descend(hops(field.pattern()))?.map(View::spelling))
    }

    /// A hint that it is about to be read.
    pub fn prefetch(self) {
        self.node.prefetch();
    }

    /// The whole object that this is a part of.
    pub fn holder(self) -> View<'w> {
        View::of(self.object)
    }

    /// For the layers that print and write. A family never calls it.
    pub fn stored(self) -> &'w Obj {
        self.object
    }
}

/// The identity of the object that holds the view, which is always known.
impl<'w> View<'w> {
    pub fn cluster(self) -> &'w std::sync::Arc<str> {
        &self.object.cluster
    }

    pub fn kind(self) -> Kind {
        self.object.kind
    }

    /// `apiVersion` without its group.
    pub fn version(self) -> &'w str {
        self.object.version()
    }

    pub fn namespace(self) -> &'w str {
        &self.object.namespace
    }

    pub fn name(self) -> &'w str {
        &self.object.name
    }

    pub fn uid(self) -> Option<&'w str> {
        self.object.uid.as_deref()
    }

    pub fn is_deleting(self) -> bool {
        self.object.deleting
    }

    pub fn provenance(self) -> Provenance {
        self.object.origin.provenance
    }

    /// The file that it was read from.
    pub fn file(self) -> Option<&'w str> {
        self.object.origin.file.as_deref()
    }

    pub fn key(self) -> Key {
        self.object.key()
    }

    /// `Kind namespace/name`.
    pub fn title(self) -> String {
        self.object.title()
    }

    /// Whether the two are views of one object, perhaps in different worlds.
    pub fn is_same_object(self, other: View) -> bool {
        self.object == other.object
    }
}

impl Shape for Text {
    type Read<'w> = &'w str;

    fn read<'w>(view: View<'w>, content: Content<'w>) -> Known<Option<&'w str>> {
        match content {
            Content::Text("") => Ok(None),
            Content::Text(text) | Content::Number(text) => Ok(Some(text)),
            Content::Flag(flag) => Ok(Some(if flag { "true" } else { "false" })),
            _ => Err(view.malformed()),
        }
    }
}

impl Shape for Flag {
    type Read<'w> = bool;

    fn read<'w>(view: View<'w>, content: Content<'w>) -> Known<Option<bool>> {
        let Content::Flag(flag) = content else {
            return Err(view.malformed());
        };
        Ok(Some(flag))
    }
}

impl Shape for Int {
    type Read<'w> = i64;

    fn read<'w>(view: View<'w>, content: Content<'w>) -> Known<Option<i64>> {
        let Content::Number(text) = content else {
            return Err(view.malformed());
        };
        text.parse().map(Some).map_err(|_| view.malformed())
    }
}

impl Shape for Time {
    type Read<'w> = jiff::Timestamp;

    fn read<'w>(view: View<'w>, content: Content<'w>) -> Known<Option<jiff::Timestamp>> {
        let Content::Text(text) = content else {
            return Err(view.malformed());
        };
        text.parse().map(Some).map_err(|_| view.malformed())
    }
}

impl Shape for Part {
    type Read<'w> = View<'w>;

    fn read<'w>(view: View<'w>, _: Content<'w>) -> Known<Option<View<'w>>> {
        Ok(Some(view))
    }
}

impl Shape for Partly {
    type Read<'w> = Partial;

    fn read<'w>(view: View<'w>, _: Content<'w>) -> Known<Option<Partial>> {
        let mut unknown = Vec::new();
        for mark in view.node.marks() {
            let place = || Place {
                object: view.object.clone(),
                path: view.path().join(&mark.path),
            };
            match mark.marking {
                Marking::Masked => unknown.push((mark.path.clone(), Missing::Masked(place()))),
                Marking::Withheld(_) => {
                    unknown.push((mark.path.clone(), Missing::Withheld(place())))
                }
                Marking::Cut => {}
            }
        }
        Ok(view.node.to_value().map(|value| Partial { value, unknown }))
    }
}

impl Shape for Whole {
    type Read<'w> = Value;

    fn read<'w>(view: View<'w>, content: Content<'w>) -> Known<Option<Value>> {
        Partly::read(view, content)?.map(Partial::whole).transpose()
    }
}

#[cfg(test)]
mod tests;
