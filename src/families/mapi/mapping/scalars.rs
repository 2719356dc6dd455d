//! Conversions of single values that several platforms share.

use super::context::{Context, Source, Target};
use crate::compare::conversion::{Conversion, Reading, Unwritable, Written};
use crate::compare::unset::is_unset;
use crate::model::{Json, Known};
use serde_json::Value;

/// The only valid values: the Machine API's, and this side's.
pub struct OneOf(pub &'static [(&'static str, &'static str)]);

impl Conversion<Context> for OneOf {
    fn read(&self, from: &Source) -> Known<Reading> {
        let value = from.value()?;
        Ok(match self.0.iter().find(|(_, own)| value == own) {
            Some((mapi, _)) => Reading::Value((*mapi).into()),
            None if is_unset(value) => Reading::Value(Value::Null),
            None => Reading::Invalid(value.clone()),
        })
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if value.is_null() {
            return to.set(Value::Null);
        }
        let pair = self.0.iter().find(|(mapi, _)| value == mapi);
        to.set(pair.ok_or(Unwritable)?.1)
    }
}

/// A boolean for `Enabled` and `Disabled`.
pub struct Switch;

impl Conversion<Context> for Switch {
    fn read(&self, from: &Source) -> Known<Reading> {
        Ok(match from.value()? {
            Value::Bool(true) => Reading::Value("Enabled".into()),
            value if is_unset(value) => Reading::Value(Value::Null),
            value => Reading::Invalid(value.clone()),
        })
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if value.is_null() {
            return to.set(Value::Null);
        }
        to.set(value == "Enabled")
    }
}

/// Unset is written out as this value, because an absent key means something else.
pub struct UnsetAs<T>(pub T);

impl<T: Copy + Into<Value> + Sync> Conversion<Context> for UnsetAs<T> {
    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if value.is_null() {
            return to.set(self.0);
        }
        to.set(value.clone())
    }
}

/// The value comes with a key and a constant beside it, and goes with them.
pub struct With(pub &'static str, pub &'static str);

impl Conversion<Context> for With {
    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let With(key, constant) = *self;
        if value.is_null() {
            to.put(to.beside(key), Value::Null);
            return to.set(Value::Null);
        }
        to.set(value.clone())?;
        if to.beside(key).read(to.document).is_null() {
            to.put(to.beside(key), constant);
        }
        Ok(())
    }
}

/// A path, of which a bare name replaces only the last segment.
pub struct LastSegment;

impl Conversion<Context> for LastSegment {
    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if let Some(name) = value.as_str()
            && !name.contains('/')
            && let Some((parent, _)) = to.present().text("").rsplit_once('/')
        {
            return to.set(format!("{parent}/{name}"));
        }
        to.set(value.clone())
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
