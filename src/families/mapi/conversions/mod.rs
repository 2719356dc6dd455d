//! The named conversions of the mapping. Each reads a value in the Machine API's terms, and writes one from them.

pub mod aws;
pub mod azure;
pub mod gcp;
pub mod others;

use crate::families::legacy::compare::mapping::{Conversion, Reading};
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::compare::unset::{is_unset, pruned};
use crate::families::legacy::model::{Json, Path};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Context {
    /// The infrastructure id.
    pub id: String,
    /// The zone of each AWS subnet id that a master names.
    pub zones: BTreeMap<String, String>,
}

/// The only valid values: the Machine API's, and this side's.
pub struct OneOf(pub &'static [(&'static str, &'static str)]);

impl Conversion<Context> for OneOf {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let value = place.read(document);
        match self.0.iter().find(|pair| value == pair.1) {
            Some(pair) => Reading::Known(pair.0.into()),
            None if is_unset(value) => Reading::Known(Value::Null),
            None => Reading::Invalid(value.clone()),
        }
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let own = if value.is_null() {
            Value::Null
        } else {
            self.0.iter().find(|pair| value == pair.0)?.1.into()
        };
        written(document, place, own)
    }
}

/// A boolean for `Enabled` and `Disabled`.
pub struct Switch;

impl Conversion<Context> for Switch {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        match place.read(document) {
            Value::Bool(true) => Reading::Known("Enabled".into()),
            value if is_unset(value) => Reading::Known(Value::Null),
            value => Reading::Invalid(value.clone()),
        }
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        written(
            document,
            place,
            if value.is_null() {
                Value::Null
            } else {
                (value == "Enabled").into()
            },
        )
    }
}

/// Unset is written out as this JSON, because an absent key means something else.
pub struct UnsetAs(pub &'static str);

impl Conversion<Context> for UnsetAs {
    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        written(
            document,
            place,
            if value.is_null() {
                serde_json::from_str(self.0).ok()?
            } else {
                value.clone()
            },
        )
    }
}

/// The value comes with a constant beside it, and goes with it.
pub struct With(pub &'static str, pub &'static str);

impl Conversion<Context> for With {
    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let beside = |document: &Value| Some(place.path(document).split_last()?.0.key(self.0));
        if value.is_null() {
            beside(document)?.remove(document);
            return written(document, place, Value::Null);
        }
        place.write(document, value.clone());
        if beside(document)?.read(document).is_null() {
            beside(document)?.set(document, self.1);
        }
        Some(())
    }
}

/// A list, less the entries that the installer or a controller adds unasked.
pub struct Without(pub fn(entry: &Value, id: &str) -> bool);

impl Conversion<Context> for Without {
    fn read(&self, document: &Value, place: &Pattern, context: &Context) -> Reading {
        Reading::of(
            &place
                .read(document)
                .items("")
                .iter()
                .filter(|entry| !self.0(entry, &context.id))
                .cloned()
                .collect(),
        )
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        context: &Context,
    ) -> Option<()> {
        let wanted = value.items("");
        let stays = |entry: &&Value| self.0(entry, &context.id) || wanted.contains(&pruned(entry));
        let mut entries: Vec<Value> = place
            .read(document)
            .items("")
            .iter()
            .filter(stays)
            .cloned()
            .collect();
        let new: Vec<&Value> = wanted
            .iter()
            .filter(|entry| !entries.iter().any(|old| pruned(old) == **entry))
            .collect();
        entries.extend(new.into_iter().cloned());
        written(document, place, unless_empty(entries.into()))
    }

    fn dropped(&self, document: &Value, place: &Pattern, context: &Context) -> Vec<Value> {
        place
            .read(document)
            .items("")
            .iter()
            .filter(|entry| self.0(entry, &context.id))
            .map(pruned)
            .collect()
    }
}

/// A map, less these keys. An entry with an empty value still counts.
pub struct Entries(pub &'static [&'static str]);

impl Entries {
    /// The dropped entries, and the others.
    fn split(&self, map: &Value, context: &Context) -> (Map<String, Value>, Map<String, Value>) {
        let entries = map.as_object().cloned().unwrap_or_default().into_iter();
        entries.partition(|(key, _)| {
            self.0
                .iter()
                .any(|dropped| dropped.replace("<id>", &context.id) == *key)
        })
    }
}

impl Conversion<Context> for Entries {
    fn read(&self, document: &Value, place: &Pattern, context: &Context) -> Reading {
        Reading::Known(unless_empty(
            self.split(place.read(document), context).1.into(),
        ))
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        context: &Context,
    ) -> Option<()> {
        let mut entries = self.split(place.read(document), context).0;
        entries.extend(self.split(value, context).1);
        written(document, place, unless_empty(entries.into()))
    }

    fn dropped(&self, document: &Value, place: &Pattern, context: &Context) -> Vec<Value> {
        self.split(place.read(document), context)
            .0
            .into_iter()
            .map(|(key, value)| json!({ key: value }))
            .collect()
    }
}

/// A map spelt as a list of `{<key field>, value}`.
pub struct Pairs(pub &'static str);

impl Conversion<Context> for Pairs {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let entries = place
            .read(document)
            .items("")
            .iter()
            .map(|pair| (pair.spelt(self.0), Value::from(pair.spelt("value"))));
        Reading::Known(unless_empty(entries.collect()))
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let mut entries: Vec<(&String, &Value)> = value.as_object().into_iter().flatten().collect();
        let present = place.read(document).words("", self.0);
        entries.sort_by_key(|(key, _)| {
            present
                .iter()
                .position(|old| old == key)
                .unwrap_or(usize::MAX)
        });
        let pairs = entries
            .iter()
            .map(|(key, value)| json!({self.0: key, "value": value}))
            .collect();
        written(document, place, unless_empty(pairs))
    }
}

/// A path, of which a bare name replaces only the last segment.
pub struct LastSegment;

impl Conversion<Context> for LastSegment {
    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let new = match (
            value.as_str(),
            place.read(document).text("").rsplit_once('/'),
        ) {
            (Some(name), Some((parent, _))) if !name.contains('/') => {
                format!("{parent}/{name}").into()
            }
            _ => value.clone(),
        };
        written(document, place, new)
    }
}

fn last_segment(value: &Value) -> &str {
    value.text("").rsplit('/').next().unwrap_or_default()
}

pub fn same_last_segment(a: &Value, b: &Value) -> bool {
    last_segment(a) == last_segment(b)
}

pub fn same_last_segment_in_any_case(a: &Value, b: &Value) -> bool {
    last_segment(a).eq_ignore_ascii_case(last_segment(b))
}

pub fn same_entries(a: &Value, b: &Value) -> bool {
    let entries = |map: &Value| -> Vec<(String, String)> {
        map.as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.clone(), value.spelt("")))
            .collect()
    };
    entries(a) == entries(b)
}

fn unless_empty(collection: Value) -> Value {
    if collection == json!([]) || collection == json!({}) {
        Value::Null
    } else {
        collection
    }
}

fn written(document: &mut Value, place: &Pattern, value: Value) -> Option<()> {
    place.write(document, value);
    Some(())
}

fn put(document: &mut Value, path: &str, value: impl Into<Value>) {
    Path::from(path).put(document, value.into());
}
