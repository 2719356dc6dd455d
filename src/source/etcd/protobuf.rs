//! Just enough protobuf for etcd's rows, and for the fields of built-in kinds that rules read.

use crate::families::common::kubernetes::DEPLOYMENT;
use crate::families::common::kubernetes::NODE;
use crate::model::Kind;
use serde_json::{Map, Value, json};

enum Field<'m> {
    Number(u64),
    Bytes(&'m [u8]),
}

/// The fields of one protobuf message, by number.
pub struct Message<'m>(Vec<(u64, Field<'m>)>);

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    let number = bytes[..length]
        .iter()
        .rev()
        .fold(0, |number: u64, byte| number << 7 | u64::from(byte & 0x7f));
    *bytes = &bytes[length..];
    Some(number)
}

impl<'m> Message<'m> {
    pub fn parse(mut bytes: &'m [u8]) -> Option<Self> {
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let tag = varint(&mut bytes)?;
            let length = match tag & 7 {
                0 => {
                    fields.push((tag >> 3, Field::Number(varint(&mut bytes)?)));
                    continue;
                }
                1 => 8,
                2 => usize::try_from(varint(&mut bytes)?).ok()?,
                5 => 4,
                _ => return None,
            };
            let (value, rest) = bytes.split_at_checked(length)?;
            fields.push((tag >> 3, Field::Bytes(value)));
            bytes = rest;
        }
        Some(Message(fields))
    }

    fn all(&self, wanted: u64) -> impl Iterator<Item = &'m [u8]> {
        self.0
            .iter()
            .filter_map(move |(number, field)| match field {
                Field::Bytes(bytes) if *number == wanted => Some(*bytes),
                _ => None,
            })
    }

    pub fn bytes(&self, number: u64) -> &'m [u8] {
        self.all(number).last().unwrap_or_default()
    }

    fn number(&self, wanted: u64) -> Option<u64> {
        self.0.iter().find_map(|(number, field)| match field {
            Field::Number(value) if *number == wanted => Some(*value),
            _ => None,
        })
    }

    fn text(&self, number: u64) -> String {
        String::from_utf8_lossy(self.bytes(number)).into_owned()
    }

    /// The message at the end of a chain of field numbers.
    fn inner(&self, numbers: &[u64]) -> Option<Message<'m>> {
        let (first, rest) = numbers.split_first()?;
        rest.iter()
            .try_fold(Message::parse(self.bytes(*first))?, |message, number| {
                Message::parse(message.bytes(*number))
            })
    }

    fn each(&self, number: u64, read: impl Fn(&Message) -> Value) -> Option<Value> {
        self.all(number)
            .map(|bytes| Some(read(&Message::parse(bytes)?)))
            .collect()
    }

    fn map(&self, number: u64) -> Option<Map<String, Value>> {
        self.all(number)
            .map(|bytes| Message::parse(bytes).map(|entry| (entry.text(1), entry.text(2).into())))
            .collect()
    }

    fn time(&self, number: u64) -> Option<String> {
        let seconds = self.inner(&[number])?.number(1)?;
        Some(
            jiff::Timestamp::from_second(seconds.try_into().ok()?)
                .ok()?
                .to_string(),
        )
    }
}

/// A Node, a Deployment or a Secret, as JSON. A Secret's data is never looked at.
pub fn built_in(kind: Kind, envelope: &[u8]) -> Option<Value> {
    let envelope = Message::parse(envelope)?;
    let object = envelope.inner(&[2])?;
    let meta = object.inner(&[1])?;
    let mut value = json!({
        "apiVersion": envelope.inner(&[1])?.text(1),
        "kind": kind.name(),
        "metadata": {
            "name": meta.text(1),
            "namespace": meta.text(3),
            "uid": meta.text(5),
            "creationTimestamp": meta.time(8),
            "deletionTimestamp": meta.time(9),
            "labels": meta.map(11)?,
            "annotations": meta.map(12)?,
        },
    });
    if kind == NODE {
        let conditions = object.inner(&[3])?.each(
            4,
            |condition| json!({"type": condition.text(1), "status": condition.text(2)}),
        )?;
        value["status"] = json!({ "conditions": conditions });
    } else if kind == DEPLOYMENT {
        let containers = object.inner(&[2, 3, 2])?.each(2, |container| {
            json!({"name": container.text(1), "image": container.text(2), "args": container.all(4).map(String::from_utf8_lossy).collect::<Vec<_>>()})
        })?;
        value["spec"] = json!({"template": {"spec": {"containers": containers}}});
    }
    Some(value)
}
