//! Conversions of lists and maps that several platforms share.

use super::context::{Context, Source, Target};
use crate::compare::conversion::{Conversion, Reading, Written};
use crate::compare::unset::pruned;
use crate::model::{Json, Known};
use serde_json::{Map, Value, json};

/// A collection, sorted into what is compared and what is not.
#[derive(Default)]
struct Sorted<T> {
    compared: T,
    dropped: T,
}

/// A list, less the entries that the installer or a controller adds unasked.
pub struct Without(pub fn(entry: &Value, id: &str) -> bool);

impl Without {
    fn sort(&self, list: &Value, context: &Context) -> Known<Sorted<Vec<Value>>> {
        let mut sorted = Sorted::<Vec<Value>>::default();
        for entry in list.items("") {
            if self.0(entry, context.id()?) {
                sorted.dropped.push(pruned(entry));
            } else {
                sorted.compared.push(entry.clone());
            }
        }
        Ok(sorted)
    }
}

impl Conversion<Context> for Without {
    fn read(&self, from: &Source) -> Known<Reading> {
        let sorted = self.sort(from.value()?, from.context)?;
        Ok(Reading::of(&sorted.compared.into()))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let (wanted, id) = (value.items(""), to.context.id()?);
        let mut entries = to.present().items("").to_vec();
        entries.retain(|entry| self.0(entry, id) || wanted.contains(&pruned(entry)));
        for entry in wanted {
            if !entries.iter().any(|old| pruned(old) == *entry) {
                entries.push(entry.clone());
            }
        }
        to.set(unless_empty(entries.into()))
    }

    fn dropped(&self, from: &Source) -> Known<Vec<Value>> {
        Ok(self.sort(from.value()?, from.context)?.dropped)
    }
}

/// A map, less the key that is this prefix and the infrastructure id. An entry with an empty value
/// still counts.
pub struct Entries(pub Option<&'static str>);

impl Entries {
    fn sort(&self, map: &Value, context: &Context) -> Known<Sorted<Map<String, Value>>> {
        let mut sorted = Sorted::<Map<String, Value>>::default();
        for (key, value) in map.as_object().into_iter().flatten() {
            let part = match self.0.and_then(|prefix| key.strip_prefix(prefix)) {
                Some(rest) if rest == context.id()? => &mut sorted.dropped,
                _ => &mut sorted.compared,
            };
            part.insert(key.clone(), value.clone());
        }
        Ok(sorted)
    }
}

impl Conversion<Context> for Entries {
    fn read(&self, from: &Source) -> Known<Reading> {
        let sorted = self.sort(from.value()?, from.context)?;
        Ok(Reading::Value(unless_empty(sorted.compared.into())))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let mut entries = self.sort(to.present(), to.context)?.dropped;
        entries.extend(self.sort(value, to.context)?.compared);
        to.set(unless_empty(entries.into()))
    }

    fn dropped(&self, from: &Source) -> Known<Vec<Value>> {
        let entries = self.sort(from.value()?, from.context)?.dropped.into_iter();
        Ok(entries.map(|(key, value)| json!({ key: value })).collect())
    }
}

/// A map spelt as a list of `{<key field>, value}`.
pub struct Pairs(pub &'static str);

impl Conversion<Context> for Pairs {
    fn read(&self, from: &Source) -> Known<Reading> {
        let pairs = from.value()?.items("").iter();
        let entries = pairs.map(|pair| (pair.spelt(self.0), pair.spelt("value")));
        Ok(Reading::Value(unless_empty(entries.collect())))
    }

    /// The keys that are there keep their order, which the operator minds.
    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let present = to.present().words("", self.0);
        let mut entries: Vec<(&String, &Value)> = value.as_object().into_iter().flatten().collect();
        entries.sort_by_key(|(key, _)| {
            let position = present.iter().position(|old| old == key);
            position.unwrap_or(usize::MAX)
        });
        let pair = |(key, value)| json!({self.0: key, "value": value});
        to.set(unless_empty(entries.into_iter().map(pair).collect()))
    }
}

pub fn same_entries(a: &Value, b: &Value) -> bool {
    let spelt = |map: &Value| -> Vec<(String, String)> {
        let entries = map.as_object().into_iter().flatten();
        entries
            .map(|(key, value)| (key.clone(), value.spelt("")))
            .collect()
    };
    spelt(a) == spelt(b)
}

pub fn unless_empty(collection: Value) -> Value {
    if collection == json!([]) || collection == json!({}) {
        return Value::Null;
    }
    collection
}
