//! Two documents that describe one thing in different words, joined by a table with one row for each field.
//!
//! Each end of a row reads its value in the terms of the left document, and writes it from those terms. So a row
//! works in both directions. `C` is whatever the table's conversions need to know besides the document.

use super::pattern::Pattern;
use super::unset;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn other(self) -> Side {
        if self == Side::Left {
            Side::Right
        } else {
            Side::Left
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// Null if it is unset.
    Known(Value),
    /// Has no counterpart: it equals nothing and cannot be written.
    Invalid(Value),
    /// Cannot be told from this document, so it is not compared.
    Unknown,
}

impl Reading {
    pub fn of(value: &Value) -> Reading {
        Reading::Known(unset::pruned(value))
    }
}

/// How one end spells a value. `write` gives nothing, and may leave the document half written, if it cannot.
pub trait Conversion<C>: Sync {
    fn read(&self, document: &Value, place: &Pattern, _context: &C) -> Reading {
        Reading::of(place.read(document))
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _context: &C,
    ) -> Option<()> {
        place.write(document, value.clone());
        Some(())
    }

    /// The entries of a list or map that are left out of the comparison.
    fn dropped(&self, _document: &Value, _place: &Pattern, _context: &C) -> Vec<Value> {
        Vec::new()
    }
}

pub struct Plain;

impl<C> Conversion<C> for Plain {}

pub struct End<C: 'static> {
    place: &'static str,
    /// Other places that the conversion reads and writes.
    also: &'static [&'static str],
    conversion: &'static dyn Conversion<C>,
    /// What unset means here.
    default: Option<&'static str>,
}

pub struct Row<C: 'static> {
    left: End<C>,
    right: End<C>,
    same: fn(&Value, &Value) -> bool,
    pub required: bool,
    /// Differs from one instance to the next by design.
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
        left: end(left),
        right: end(right),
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
    pub const fn left(mut self, conversion: &'static dyn Conversion<C>) -> Self {
        self.left.conversion = conversion;
        self
    }

    pub const fn right(mut self, conversion: &'static dyn Conversion<C>) -> Self {
        self.right.conversion = conversion;
        self
    }

    pub const fn also(
        mut self,
        left: &'static [&'static str],
        right: &'static [&'static str],
    ) -> Self {
        (self.left.also, self.right.also) = (left, right);
        self
    }

    pub const fn unset_is(self, default: &'static str) -> Self {
        self.unset_are(default, default)
    }

    pub const fn unset_are(mut self, left: &'static str, right: &'static str) -> Self {
        (self.left.default, self.right.default) = (Some(left), Some(right));
        self
    }

    pub const fn compared(self, same: fn(&Value, &Value) -> bool) -> Self {
        Row { same, ..self }
    }

    /// Cannot be written as unset.
    pub const fn required(self) -> Self {
        Row {
            required: true,
            ..self
        }
    }

    pub const fn varies(self) -> Self {
        Row {
            varies: true,
            ..self
        }
    }

    pub fn name(&self) -> &'static str {
        self.left.place
    }

    fn end(&self, side: Side) -> &End<C> {
        if side == Side::Left {
            &self.left
        } else {
            &self.right
        }
    }

    /// Everything that the row speaks for on one side.
    pub fn places(&self, side: Side) -> impl Iterator<Item = Pattern> {
        let end = self.end(side);
        [end.place]
            .into_iter()
            .chain(end.also.iter().copied())
            .map(Pattern::parse)
    }
}

/// A row, bound to one entry if it stands for every entry of a list.
pub struct Field<C: 'static> {
    pub row: &'static Row<C>,
    key: Value,
}

/// The fields that any of the documents has, in the table's order.
pub fn fields<C>(rows: &'static [Row<C>], documents: &[(Side, &Value)]) -> Vec<Field<C>> {
    let mut fields: Vec<Field<C>> = Vec::new();
    for row in rows {
        let first = fields.len();
        for key in documents
            .iter()
            .flat_map(|(side, document)| Pattern::parse(row.end(*side).place).keys(document))
        {
            if !fields[first..].iter().any(|field| field.key == key) {
                fields.push(Field { row, key });
            }
        }
    }
    fields
}

impl<C> Field<C> {
    pub fn place(&self, side: Side) -> Pattern {
        Pattern::parse(self.row.end(side).place).for_key(&self.key)
    }

    pub fn places(&self, side: Side) -> impl Iterator<Item = Pattern> {
        self.row.places(side).map(|place| place.for_key(&self.key))
    }

    fn reading(&self, side: Side, document: &Value, context: &C) -> Reading {
        self.row
            .end(side)
            .conversion
            .read(document, &self.place(side), context)
    }

    /// The value, with the side's default in place of unset.
    pub fn read(&self, side: Side, document: &Value, context: &C) -> Reading {
        match (
            self.reading(side, document, context),
            self.row.end(side).default,
        ) {
            (Reading::Known(Value::Null), Some(default)) => Reading::Known(default.into()),
            (reading, _) => reading,
        }
    }

    pub fn dropped(&self, side: Side, document: &Value, context: &C) -> Vec<Value> {
        self.row
            .end(side)
            .conversion
            .dropped(document, &self.place(side), context)
    }

    pub fn agree(&self, a: (Side, &Value), b: (Side, &Value), context: &C) -> bool {
        match (self.read(a.0, a.1, context), self.read(b.0, b.1, context)) {
            (Reading::Unknown, _) | (_, Reading::Unknown) => true,
            (Reading::Known(a), Reading::Known(b)) => (self.row.same)(&a, &b),
            _ => false,
        }
    }

    /// Whether two documents of one side differ here. Unlike [`Field::agree`], an invalid value equals itself.
    pub fn changed(&self, side: Side, before: &Value, after: &Value, context: &C) -> bool {
        self.read(side, before, context) != self.read(side, after, context)
            && !self.agree((side, before), (side, after), context)
    }

    /// Carries the value from the other side's `source` to `target`. Changes nothing if it cannot be written.
    pub fn carry(&self, source: &Value, to: Side, target: &mut Value, context: &C) -> bool {
        let from = to.other();
        let defaults_agree = self.row.end(from).default == self.row.end(to).default;
        let reading = if defaults_agree {
            self.reading(from, source, context)
        } else {
            self.read(from, source, context)
        };
        let Reading::Known(value) = reading else {
            return false;
        };
        let mut written = target.clone();
        let done = !(self.row.required && value.is_null())
            && self
                .row
                .end(to)
                .conversion
                .write(&mut written, &self.place(to), &value, context)
                .is_some()
            && self.agree((from, source), (to, &written), context);
        if done {
            *target = written;
        }
        done
    }

    /// Copies the value between two documents of one side, spelt as it is.
    pub fn copy(&self, side: Side, source: &Value, target: &mut Value) {
        self.places(side)
            .for_each(|place| place.copy(source, target));
    }
}
