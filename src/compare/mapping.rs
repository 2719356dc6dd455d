//! Two documents that describe one thing in different words, joined by a table with one row for
//! each field.
//!
//! Each end of a row reads its value in the terms of the left document, and writes it from those
//! terms. So a row works in both directions. `C` is whatever the table's conversions need to know
//! besides the document.

use super::conversion::{Conversion, Plain, Reading, Source, Target, Unwritable};
use super::pattern::Pattern;
use super::unset;
use crate::model::{Known, Partial};
use serde_json::Value;

/// One of the two documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn other(self) -> Side {
        match self {
            Side::Left => Side::Right,
            Side::Right => Side::Left,
        }
    }
}

struct End<C: 'static> {
    place: &'static str,
    /// Other places that the conversion reads and writes.
    also: &'static [&'static str],
    conversion: &'static dyn Conversion<C>,
    /// What unset means here.
    default: Option<&'static str>,
}

/// One field, as each side spells it.
pub struct Row<C: 'static> {
    ends: [End<C>; 2],
    same: fn(&Value, &Value) -> bool,
    /// It cannot be written as unset.
    pub required: bool,
    /// It differs from one instance to the next by design.
    pub varies: bool,
}

pub const fn row<C>(left: &'static str, right: &'static str) -> Row<C> {
    const fn end<C>(place: &'static str) -> End<C> {
        End {
            place,
            also: &[],
            conversion: &Plain,
            default: None,
        }
    }
    Row {
        ends: [end(left), end(right)],
        same: unset::same,
        required: false,
        varies: false,
    }
}

/// A field that has the same path on both sides.
pub const fn both<C>(place: &'static str) -> Row<C> {
    row(place, place)
}

impl<C> Row<C> {
    pub const fn via(mut self, side: Side, conversion: &'static dyn Conversion<C>) -> Self {
        self.ends[side as usize].conversion = conversion;
        self
    }

    pub const fn both_via(self, conversion: &'static dyn Conversion<C>) -> Self {
        self.via(Side::Left, conversion)
            .via(Side::Right, conversion)
    }

    pub const fn also(mut self, side: Side, places: &'static [&'static str]) -> Self {
        self.ends[side as usize].also = places;
        self
    }

    pub const fn unset_is(self, default: &'static str) -> Self {
        self.unset_in(Side::Left, default)
            .unset_in(Side::Right, default)
    }

    pub const fn unset_in(mut self, side: Side, default: &'static str) -> Self {
        self.ends[side as usize].default = Some(default);
        self
    }

    pub const fn compared(self, same: fn(&Value, &Value) -> bool) -> Self {
        Row { same, ..self }
    }

    pub const fn required(mut self) -> Self {
        self.required = true;
        self
    }

    pub const fn varies(mut self) -> Self {
        self.varies = true;
        self
    }

    pub fn name(&self) -> &'static str {
        self.end(Side::Left).place
    }

    fn end(&self, side: Side) -> &End<C> {
        &self.ends[side as usize]
    }

    /// Everything that the row speaks for on one side.
    pub fn places(&self, side: Side) -> impl Iterator<Item = Pattern> {
        let end = self.end(side);
        let places = [end.place].into_iter().chain(end.also.iter().copied());
        places.map(Pattern::parse)
    }
}

/// A document, and the side in whose words it is written.
pub type Document<'d> = (Side, &'d Partial);

/// A row, bound to one entry if it stands for every entry of a list.
pub struct Link<C: 'static> {
    pub row: &'static Row<C>,
    key: Value,
}

/// The links that any of the documents has or may have, in the table's order.
pub fn links<C>(rows: &'static [Row<C>], documents: &[Document]) -> Vec<Link<C>> {
    let mut links: Vec<Link<C>> = Vec::new();
    for row in rows {
        let first = links.len();
        for (side, document) in documents {
            for key in Pattern::parse(row.end(*side).place).possible_keys(document) {
                if !links[first..].iter().any(|link| link.key == key) {
                    links.push(Link { row, key });
                }
            }
        }
    }
    links
}

impl<C> Link<C> {
    pub fn place(&self, side: Side) -> Pattern {
        Pattern::parse(self.row.end(side).place).for_key(&self.key)
    }

    pub fn places(&self, side: Side) -> impl Iterator<Item = Pattern> {
        self.row.places(side).map(|place| place.for_key(&self.key))
    }

    fn source<'s>(&self, (side, document): Document<'s>, context: &'s C) -> Source<'s, C> {
        Source {
            document,
            place: self.place(side),
            context,
        }
    }

    fn read_as_set(&self, from: Document, context: &C) -> Known<Reading> {
        let conversion = self.row.end(from.0).conversion;
        conversion.read(&self.source(from, context))
    }

    /// The value, with the side's default in place of unset.
    pub fn read(&self, from: Document, context: &C) -> Known<Reading> {
        let default = self.row.end(from.0).default;
        Ok(match self.read_as_set(from, context)? {
            Reading::Value(Value::Null) => Reading::Value(default.into()),
            reading => reading,
        })
    }

    /// The entries that are left out of the comparison.
    pub fn dropped(&self, from: Document, context: &C) -> Known<Vec<Value>> {
        let conversion = self.row.end(from.0).conversion;
        conversion.dropped(&self.source(from, context))
    }

    pub fn agree(&self, a: Document, b: Document, context: &C) -> Known<bool> {
        let (a, b) = (self.read(a, context), self.read(b, context));
        if a == Ok(Reading::NotCompared) || b == Ok(Reading::NotCompared) {
            return Ok(true);
        }
        Ok(match (a?, b?) {
            (Reading::Value(a), Reading::Value(b)) => (self.row.same)(&a, &b),
            _ => false,
        })
    }

    /// Whether two documents of one side differ here. An invalid value equals itself.
    pub fn changed(&self, side: Side, old: &Partial, new: &Partial, context: &C) -> Known<bool> {
        let (old, new) = ((side, old), (side, new));
        Ok(self.read(old, context)? != self.read(new, context)?
            && !self.agree(old, new, context)?)
    }

    /// Writes the value into the other side's `target`, which stays as it is if that fails.
    pub fn carry(
        &self,
        from: Document,
        target: &mut Partial,
        context: &C,
    ) -> Result<(), Unwritable> {
        let to = from.0.other();
        let reading = if self.row.end(from.0).default == self.row.end(to).default {
            self.read_as_set(from, context)?
        } else {
            self.read(from, context)?
        };
        let Reading::Value(value) = reading else {
            return Err(Unwritable);
        };
        if self.row.required && value.is_null() {
            return Err(Unwritable);
        }
        let mut written = target.clone();
        let mut place = Target {
            document: &mut written.value,
            place: self.place(to),
            context,
        };
        self.row.end(to).conversion.write(&mut place, &value)?;
        if !self.agree(from, (to, &written), context)? {
            return Err(Unwritable);
        }
        *target = written;
        Ok(())
    }

    /// Copies the value between two documents of one side, spelt as it is.
    pub fn copy(&self, side: Side, source: &Partial, target: &mut Partial) {
        for place in self.places(side) {
            place.copy(&source.value, &mut target.value);
        }
    }
}
