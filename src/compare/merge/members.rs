//! The fields that a manager owns, as `managedFields` spells them.

use crate::compare::opaque;
use crate::compare::schema::{Merging, Schema};
use crate::model::{Path, Step};
use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// The way to one field: `f:KEY` is a key, `k:{…}` a list's item by its keys, `v:…` one of a set.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member(Vec<String>);

impl Member {
    fn then(&self, step: String) -> Member {
        Member(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn key(&self, key: &str) -> Member {
        self.then(format!("f:{key}"))
    }

    /// Nothing comes back for a list that is one value.
    pub fn item(&self, list: &Schema, item: &Value) -> Option<Member> {
        let identity = list.identity(item)?;
        let prefix = if list.merging == Merging::Set {
            'v'
        } else {
            'k'
        };
        Some(self.then(format!("{prefix}:{identity}")))
    }

    /// Its keys alone, for a message.
    pub fn path(&self) -> Path {
        let keys = self.0.iter().filter_map(|step| step.strip_prefix("f:"));
        Path(keys.map(|key| Step::Key(key.to_owned())).collect())
    }
}

/// Whether a value is owned and merged part by part.
pub fn is_granular(schema: &Schema, value: &Value) -> bool {
    match value {
        Value::Object(_) => schema.merging != Merging::Atomic,
        Value::Array(_) => matches!(schema.merging, Merging::Set | Merging::Keys(_)),
        _ => false,
    }
}

/// A set of fields.
#[derive(Clone, Debug, Default)]
pub struct Members(pub BTreeSet<Member>);

impl Members {
    /// From an entry's `fieldsV1`.
    pub fn read(fields: &Value) -> Members {
        let mut members = Members::default();
        members.add_fields(fields, &Member::default());
        members
    }

    fn add_fields(&mut self, fields: &Value, at: &Member) {
        for (step, below) in fields.as_object().into_iter().flatten() {
            let member = match step.split_at_checked(2) {
                // Go escapes more characters than we do.
                Some((prefix @ ("k:" | "v:"), json)) => {
                    let value: Value = serde_json::from_str(json).unwrap_or_default();
                    at.then(format!("{prefix}{value}"))
                }
                Some(_) => at.then(step.clone()),
                None => at.clone(),
            };
            if below.as_object().is_none_or(Map::is_empty) {
                self.0.insert(member);
            } else {
                self.add_fields(below, &member);
            }
        }
    }

    /// As `fieldsV1`.
    pub fn to_fields(&self) -> Value {
        let mut fields = Value::from(Map::new());
        for member in &self.0 {
            let steps = member.0.iter().map(String::as_str).chain(["."]);
            let path = Path(steps.map(|step| Step::Key(step.to_owned())).collect());
            path.set(&mut fields, Map::new());
        }
        fields
    }

    /// Those that applying the manifest makes one's own.
    pub fn of(schema: &Schema, manifest: &Value) -> Members {
        let mut members = Members::default();
        members.add_value(schema, manifest, &Member::default());
        members
    }

    fn add_value(&mut self, schema: &Schema, value: &Value, at: &Member) {
        match value {
            Value::Object(map) if is_granular(schema, value) && !map.is_empty() => {
                if opaque::is(value) {
                    self.0.insert(at.clone());
                }
                for (key, inner) in map {
                    if !schema.is_struct() {
                        self.0.insert(at.key(key));
                    }
                    self.add_value(schema.key(key), inner, &at.key(key));
                }
            }
            Value::Array(items) if is_granular(schema, value) => {
                for item in items {
                    let member = at.item(schema, item).unwrap_or_default();
                    self.add_value(schema.item(), item, &member);
                    self.0.insert(member);
                }
            }
            _ => _ = self.0.insert(at.clone()),
        }
    }

    /// Whether it has the member, or one below it.
    pub fn reaches(&self, member: &Member) -> bool {
        let next = self.0.range(member..).next();
        next.is_some_and(|next| next.0.starts_with(&member.0))
    }

    /// Whoever owns a part of a struct's field owns the field too. That is not so in a map.
    pub fn owns(&self, member: &Member, is_in_struct: bool) -> bool {
        if is_in_struct {
            return self.reaches(member);
        }
        self.0.contains(member)
    }
}
