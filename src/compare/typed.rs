//! Decodes JSON as Go decodes it into a struct, from a table of types.
//!
//! A decoded value has every field of its type. Null stands for a nil pointer, list or map.

use super::{diff, quantity};
use crate::model::grammar::Hop;
use crate::model::{Difference, Path, Step};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Shape {
    String,
    Bool,
    Int32,
    Int64,
    Quantity,
    Time,
    #[default]
    Any,
    Struct,
    List,
    Map,
}

/// A field's Go type.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Type {
    #[serde(rename = "type")]
    shape: Shape,
    #[serde(rename = "ref")]
    name: String,
    items: Option<Box<Type>>,
    pointer: bool,
    omitempty: bool,
}

impl Type {
    pub fn of_struct(name: &str) -> Type {
        Type {
            shape: Shape::Struct,
            name: name.to_owned(),
            ..Type::default()
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.shape, Shape::List | Shape::Map)
    }

    pub fn is_container(&self) -> bool {
        self.is_collection() || self.shape == Shape::Struct
    }

    pub fn is_text(&self) -> bool {
        self.shape == Shape::String
    }

    fn is_nilable(&self) -> bool {
        self.pointer
            || matches!(
                self.shape,
                Shape::List | Shape::Map | Shape::Any | Shape::Time
            )
    }
}

/// Go structs by name, each with its fields.
#[derive(Default, Deserialize)]
pub struct Schema(BTreeMap<String, BTreeMap<String, Type>>);

/// A value as Go holds it, and the keys that Go dropped.
#[derive(Clone, Debug)]
pub struct Decoded {
    pub value: Value,
    pub unknown_keys: Vec<Path>,
}

/// A value that does not fit its Go type.
#[derive(Clone, Debug)]
pub struct DecodeError {
    pub path: Path,
    pub wanted: &'static str,
}

struct Decoder<'s> {
    schema: &'s Schema,
    masked: &'s [Path],
    /// The way to the value at hand. It becomes a path only if there is something to say.
    trail: Vec<Hop<'s>>,
    unknown_keys: Vec<Path>,
    first_coercion: Option<Path>,
}

impl Schema {
    /// Values at the `masked` paths are taken as they are, whatever their type.
    pub fn decode(
        &self,
        root: &Type,
        value: &Value,
        masked: &[Path],
    ) -> Result<Decoded, DecodeError> {
        let mut decoder = Decoder {
            schema: self,
            masked,
            trail: Vec::new(),
            unknown_keys: Vec::new(),
            first_coercion: None,
        };
        let value = decoder.decode(root, value)?;
        match decoder.first_coercion {
            // Only the strict decoder turns a number into text, and an unknown key sends the value to the other one.
            Some(path) if !decoder.unknown_keys.is_empty() => Err(DecodeError {
                path,
                wanted: "a string",
            }),
            _ => Ok(Decoded {
                value,
                unknown_keys: decoder.unknown_keys,
            }),
        }
    }

    fn fields(&self, of: &Type) -> impl Iterator<Item = (&String, &Type)> {
        self.0.get(&of.name).into_iter().flatten()
    }

    /// Go prefers the field of this very name to one in another letter case.
    fn field_for(&self, of: &Type, key: &str) -> Option<(&String, &Type)> {
        let fields = self.0.get(&of.name)?;
        let in_any_case = || {
            fields
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(key))
        };
        fields.get_key_value(key).or_else(in_any_case)
    }

    fn child<'s>(&'s self, of: &'s Type, step: &Step) -> Option<&'s Type> {
        match (of.shape, step) {
            (Shape::Struct, Step::Key(key)) => self.0.get(&of.name)?.get(key),
            _ => of.items.as_deref(),
        }
    }

    pub fn type_at<'s>(&'s self, root: &'s Type, path: &Path) -> Option<&'s Type> {
        path.0
            .iter()
            .try_fold(root, |of, step| self.child(of, step))
    }

    /// The shortest JSON that decodes to what Go's encoding of `value` would decode to: an empty `omitempty` list or
    /// map comes back as nil.
    pub fn encode(&self, of: &Type, value: &Value) -> Value {
        let encode = |child: Option<&Type>, value: &Value| match child {
            Some(child) => self.encode(child, value),
            None => value.clone(),
        };
        let items = of.items.as_deref();
        match value {
            Value::Array(list) => list.iter().map(|item| encode(items, item)).collect(),
            Value::Object(map) if of.shape == Shape::Struct => {
                let (fields, mut kept) = (self.0.get(&of.name), Map::new());
                for (key, value) in map {
                    let field = fields.and_then(|fields| fields.get(key));
                    let encoded = encode(field, value);
                    if !field.is_some_and(|field| is_left_out(field, &encoded)) {
                        kept.insert(key.clone(), encoded);
                    }
                }
                Value::Object(kept)
            }
            Value::Object(map) => map
                .iter()
                .map(|(key, item)| (key.clone(), encode(items, item)))
                .collect(),
            scalar => scalar.clone(),
        }
    }

    /// The differences between two decoded values. Quantities and times compare by what they mean.
    pub fn differences(&self, root: &Type, expected: &Value, actual: &Value) -> Vec<Difference> {
        let instant = |value: &Value| value.as_str()?.parse::<jiff::Timestamp>().ok();
        diff::differences(expected, actual, &|path, a, b| match self
            .type_at(root, path)
            .map(|of| of.shape)
        {
            Some(Shape::Quantity) => quantity::same(a, b),
            Some(Shape::Time) => instant(a) == instant(b),
            _ => false,
        })
    }
}

fn is_left_out(field: &Type, encoded: &Value) -> bool {
    match encoded {
        Value::Null => true,
        _ if field.pointer => false,
        Value::Array(items) => items.is_empty() && field.omitempty,
        Value::Object(map) => map.is_empty() && (field.omitempty || field.shape == Shape::Struct),
        scalar => super::unset::is_unset(scalar),
    }
}

impl<'s> Decoder<'s> {
    fn here(&self) -> Path {
        self.trail.iter().cloned().collect()
    }

    fn decode_at(
        &mut self,
        hop: Hop<'s>,
        of: &Type,
        value: &'s Value,
    ) -> Result<Value, DecodeError> {
        self.trail.push(hop);
        let decoded = self.decode(of, value);
        self.trail.pop();
        decoded
    }

    fn is_masked(&self) -> bool {
        !self.masked.is_empty() && self.masked.contains(&self.here())
    }

    fn decode(&mut self, of: &Type, value: &'s Value) -> Result<Value, DecodeError> {
        let wrong = |wanted| {
            Err(DecodeError {
                path: self.here(),
                wanted,
            })
        };
        let any = Type::default();
        let items = of.items.as_deref().unwrap_or(&any);
        match (of.shape, value) {
            (_, Value::Null) if of.is_nilable() => Ok(Value::Null),
            (_, Value::String(_)) if self.is_masked() => Ok(value.clone()),
            (Shape::Any, _) | (Shape::String, Value::String(_)) | (Shape::Bool, Value::Bool(_)) => {
                Ok(value.clone())
            }
            (Shape::String, Value::Null) => Ok("".into()),
            (Shape::String, Value::Number(_) | Value::Bool(_)) => {
                self.first_coercion = self.first_coercion.take().or_else(|| Some(self.here()));
                Ok(value.to_string().into())
            }
            (Shape::String, _) => wrong("a string"),
            (Shape::Bool, Value::Null) => Ok(false.into()),
            (Shape::Bool, _) => wrong("true or false"),
            (Shape::Int32 | Shape::Int64 | Shape::Quantity, Value::Null) => Ok(0.into()),
            (Shape::Int32, _) if value.as_i64().is_some_and(|n| i32::try_from(n).is_ok()) => {
                Ok(value.clone())
            }
            (Shape::Int64, _) if value.is_i64() => Ok(value.clone()),
            (Shape::Int32 | Shape::Int64, _) => wrong("a whole number in range"),
            (Shape::Quantity, _) if quantity::nanos(value).is_some() => Ok(value.clone()),
            (Shape::Quantity, _) => wrong("a quantity such as 16Gi"),
            (Shape::Time, Value::String(text)) if text.parse::<jiff::Timestamp>().is_ok() => {
                Ok(value.clone())
            }
            (Shape::Time, _) => wrong("a time"),
            (Shape::List, Value::Array(list)) => list
                .iter()
                .enumerate()
                .map(|(index, item)| self.decode_at(Hop::Index(index), items, item))
                .collect(),
            (Shape::List, _) => wrong("a list"),
            (Shape::Map, Value::Object(map)) => map
                .iter()
                .map(|(key, item)| {
                    Ok((
                        key.clone(),
                        self.decode_at(Hop::Key(key.into()), items, item)?,
                    ))
                })
                .collect(),
            (Shape::Struct, Value::Object(map)) => self.decode_struct(of, Some(map)),
            (Shape::Struct, Value::Null) => self.decode_struct(of, None),
            (Shape::Map | Shape::Struct, _) => wrong("a map"),
        }
    }

    fn decode_struct(
        &mut self,
        of: &Type,
        map: Option<&'s Map<String, Value>>,
    ) -> Result<Value, DecodeError> {
        let schema = self.schema;
        let mut decoded = Map::new();
        // Keys come in byte order, so of two spellings of one field the later wins.
        for (key, value) in map.into_iter().flatten() {
            let Some((name, field)) = schema.field_for(of, key) else {
                self.unknown_keys.push(self.here().key(key));
                continue;
            };
            let value = self.decode_at(Hop::Key(key.into()), field, value)?;
            decoded.insert(name.clone(), value);
        }
        for (name, field) in schema.fields(of) {
            if !decoded.contains_key(name) {
                decoded.insert(name.clone(), self.decode(field, &Value::Null)?);
            }
        }
        Ok(Value::Object(decoded))
    }
}

/// `path` with each key spelt as `written` spells it, since Go matches keys in any letter case.
pub fn as_written(path: &Path, written: &Value) -> Path {
    path.0
        .iter()
        .fold(Path::default(), |spelt, step| match step {
            Step::Index(index) => spelt.index(*index),
            Step::Key(key) => {
                let mut keys = spelt
                    .read(written)
                    .as_object()
                    .into_iter()
                    .flat_map(Map::keys);
                spelt.key(
                    keys.rfind(|other| other.eq_ignore_ascii_case(key))
                        .unwrap_or(key),
                )
            }
        })
}
