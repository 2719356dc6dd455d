//! The constraints of a schema. No message quotes a value, which may be one that is never shown.

use super::node::{Bounds, Schema, Shape, Union};
use crate::compare::opaque;
use crate::model::{Json, Path};
use serde_json::Value;

/// What is wrong at one place.
#[derive(Debug, thiserror::Error)]
enum Flaw {
    #[error("must be {0}")]
    Type(&'static str),
    #[error("is required")]
    Absent,
    #[error("cannot be changed")]
    Changed,
    #[error("must be set if {} is {}, and only then", .0.key, .0.value)]
    Union(Union),
    #[error("must have {0} entries")]
    Size(Bounds),
    #[error("repeats an earlier entry")]
    Repeated,
    #[error("must be one of {}", .0.join(", "))]
    Choice(Vec<String>),
    #[error("must be {0}")]
    Range(Bounds),
    #[error("must have {0} characters")]
    Length(Bounds),
    #[error("must match {0}")]
    Pattern(String),
}

/// A place at which an object does not fit its schema.
#[derive(Debug, thiserror::Error)]
#[error("{path} {flaw}")]
pub struct Violation {
    path: Path,
    flaw: Flaw,
}

/// As on an API server, what is the same as `earlier` is not judged again.
pub fn violations(schema: &Schema, value: &Value, earlier: &Value) -> Vec<Violation> {
    let mut validator = Validator::default();
    validator.check(schema, value, earlier, &Path::default());
    validator.found
}

#[derive(Default)]
struct Validator {
    found: Vec<Violation>,
}

impl Validator {
    fn report(&mut self, path: &Path, flaw: Flaw) {
        let path = path.clone();
        self.found.push(Violation { path, flaw });
    }

    fn check(&mut self, schema: &Schema, value: &Value, earlier: &Value, path: &Path) {
        if value == earlier || opaque::is(value) {
            return;
        }
        if let Some(wanted) = misfit(&schema.shape, value) {
            return self.report(path, Flaw::Type(wanted));
        }
        let is_comparable = !opaque::lies_in(earlier) && !opaque::lies_in(value);
        if schema.is_immutable && !earlier.is_null() && is_comparable {
            self.report(path, Flaw::Changed);
        }
        match value {
            Value::Object(map) => {
                self.size(schema, map.len(), path);
                self.presence(schema, value, earlier, path);
                for (key, inner) in map {
                    self.check(schema.key(key), inner, &earlier[key], &path.key(key));
                }
            }
            Value::Array(items) => {
                self.size(schema, items.len(), path);
                self.items(schema, items, earlier, path);
            }
            scalar => {
                if let Some(flaw) = scalar_flaw(schema, scalar) {
                    self.report(path, flaw);
                }
            }
        }
    }

    fn size(&mut self, schema: &Schema, entries: usize, path: &Path) {
        if !schema.size.holds(entries as f64) {
            self.report(path, Flaw::Size(schema.size));
        }
    }

    /// A state may be a partial manifest, so what it lacked already is not asked for.
    fn presence(&mut self, schema: &Schema, value: &Value, earlier: &Value, path: &Path) {
        for (key, inner) in schema.keys() {
            let is_lacking = |object: &Value| inner.is_required && object[key].is_null();
            let is_misplaced = |object: &Value| {
                inner.when.as_ref().is_some_and(|union| {
                    let chosen = &object[&union.key];
                    !opaque::is(chosen) && (*chosen == *union.value) == object[key].is_null()
                })
            };
            let is_new = |fault: &dyn Fn(&Value) -> bool| {
                fault(value) && !(earlier.is_object() && fault(earlier))
            };
            if is_new(&is_lacking) {
                self.report(&path.key(key), Flaw::Absent);
            }
            if let Some(union) = &inner.when
                && is_new(&is_misplaced)
            {
                self.report(&path.key(key), Flaw::Union(union.clone()));
            }
        }
    }

    fn items(&mut self, schema: &Schema, items: &[Value], earlier: &Value, path: &Path) {
        let mut seen = std::collections::HashSet::new();
        for (index, item) in items.iter().enumerate() {
            let path = path.index(index);
            if let Some(identity) = schema.identity(item)
                && !opaque::lies_in(&identity)
                && !seen.insert(identity)
            {
                self.report(&path, Flaw::Repeated);
            }
            let before = schema.counterpart(earlier, index, item);
            if item.is_null()
                && let Some(wanted) = misfit(&schema.item().shape, item)
            {
                self.report(&path, Flaw::Type(wanted));
            } else {
                self.check(schema.item(), item, before, &path);
            }
        }
    }
}

/// The type that the value should have, if it has another.
fn misfit(shape: &Shape, value: &Value) -> Option<&'static str> {
    let is_int = value.is_i64() || value.is_u64();
    let (fits, wanted) = match shape {
        Shape::Undescribed | Shape::Any => return None,
        Shape::Text => (value.is_string(), "a string"),
        Shape::Int => (is_int, "an integer"),
        Shape::Number => (value.is_number(), "a number"),
        Shape::Flag => (value.is_boolean(), "true or false"),
        Shape::IntOrText => (is_int || value.is_string(), "an integer or a string"),
        Shape::Object { .. } | Shape::Map(_) => (value.is_object(), "a map"),
        Shape::List(_) => (value.is_array(), "a list"),
    };
    (!fits).then_some(wanted)
}

fn scalar_flaw(schema: &Schema, value: &Value) -> Option<Flaw> {
    if !schema.choices.is_empty() && !schema.choices.contains(&value.spelt("")) {
        let named = schema.choices.iter().filter(|choice| !choice.is_empty());
        return Some(Flaw::Choice(named.cloned().collect()));
    }
    if let Some(number) = value.as_f64() {
        return (!schema.range.holds(number)).then_some(Flaw::Range(schema.range));
    }
    let text = value.as_str()?;
    if !schema.length.holds(text.chars().count() as f64) {
        return Some(Flaw::Length(schema.length));
    }
    let pattern = schema.pattern.as_ref()?;
    (!pattern.is_match(text)).then(|| Flaw::Pattern(pattern.to_string()))
}
