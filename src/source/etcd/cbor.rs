//! Custom resources that the API server stores as CBOR, where keys and strings are byte strings.

use crate::model::limits::{self, Limit};
use crate::source::text::parsed::{MAP_WEIGHT, NODE_WEIGHT};
use crate::source::text::yaml::scalar;
use base64::prelude::*;
use ciborium::Value as Cbor;
use serde_json::{Map, Value};

/// The tag with which a value says that it is CBOR.
pub const MAGIC: &[u8] = b"\xd9\xd9\xf7";
/// A byte string under this tag stands for its base64.
const BASE64_TAG: u64 = 22;

/// Nothing, if it is damaged.
pub fn decode(mut stored: &[u8]) -> Result<Option<Value>, Limit> {
    // Each byte may be a node.
    if stored.len() * size_of::<Cbor>() > limits::OBJECT_BYTES {
        return Err(Limit::ObjectNodes);
    }
    let item = match ciborium::de::from_reader_with_recursion_limit(&mut stored, limits::NESTING) {
        Ok(item) if stored.is_empty() => item,
        Err(ciborium::de::Error::RecursionLimitExceeded) => return Err(Limit::Nesting),
        _ => return Ok(None),
    };
    if weight(&item) > limits::OBJECT_BYTES {
        return Err(Limit::ObjectNodes);
    }
    Ok(to_json(item))
}

fn weight(item: &Cbor) -> usize {
    let of_entry = |(key, value): &(Cbor, Cbor)| weight(key) + weight(value);
    let inside = match item {
        Cbor::Array(items) => items.iter().map(weight).sum(),
        Cbor::Map(entries) => MAP_WEIGHT + entries.iter().map(of_entry).sum::<usize>(),
        Cbor::Tag(_, tagged) => weight(tagged),
        _ => 0,
    };
    NODE_WEIGHT + inside
}

fn to_json(item: Cbor) -> Option<Value> {
    Some(match item {
        Cbor::Null => Value::Null,
        Cbor::Bool(flag) => flag.into(),
        Cbor::Integer(number) => Value::Number(serde_json::Number::from_i128(number.into())?),
        Cbor::Float(number) => scalar::number(number)?,
        Cbor::Text(text) => text.into(),
        Cbor::Bytes(bytes) => String::from_utf8_lossy(&bytes).into(),
        Cbor::Tag(tag, tagged) => match *tagged {
            Cbor::Bytes(bytes) if tag == BASE64_TAG => BASE64_STANDARD.encode(bytes).into(),
            other => to_json(other)?,
        },
        Cbor::Array(items) => Value::Array(items.into_iter().map(to_json).collect::<Option<_>>()?),
        Cbor::Map(entries) => {
            let mut map = Map::new();
            for (key, value) in entries {
                let Value::String(key) = to_json(key)? else {
                    return None;
                };
                map.insert(key, to_json(value)?);
            }
            Value::Object(map)
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn byte_strings_are_text_unless_tagged_as_base64() {
        let stored = b"\xa3\x41a\x42hi\x41b\xd6\x42hi\x41c\x82\x20\xf9\x40\x00";
        let expected = json!({"a": "hi", "b": "aGk=", "c": [-1, 2]});
        assert_eq!(decode(stored), Ok(Some(expected)));
        assert_eq!(decode(&stored[..stored.len() - 1]), Ok(None));
    }

    #[test]
    fn nesting_is_read_to_the_limit() {
        let nested = |levels: usize| [vec![0x81; levels], vec![0]].concat();
        assert!(matches!(decode(&nested(limits::NESTING)), Ok(Some(_))));
        assert_eq!(decode(&nested(limits::NESTING + 1)), Err(Limit::Nesting));
    }
}
