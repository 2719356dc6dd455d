//! The fields that a family declares. They are the only way to read an object, and their union is
//! the allow-list: a field nobody thought of cannot carry a secret into a report or a dump.

use std::marker::PhantomData;

/// A place in an object, or in a part of one, and the type that it is read as.
pub struct Field<T> {
    pattern: &'static str,
    shape: PhantomData<T>,
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

impl<T> Field<T> {
    /// One that no [`fields!`](crate::fields) group keeps reads as withheld wherever it is set.
    pub const fn new(pattern: &'static str) -> Field<T> {
        Field {
            pattern,
            shape: PhantomData,
        }
    }

    pub const fn pattern(self) -> &'static str {
        self.pattern
    }
}

/// A scalar, as it is spelt. Empty text counts as absent, as it does in Go.
pub enum Text {}
/// `true` or `false`.
pub enum Flag {}
/// A whole number.
pub enum Int {}
/// An RFC 3339 time.
pub enum Time {}
/// Any value, if all of it is known.
pub enum Whole {}
/// Any value, with the places in it that are not known.
pub enum Partly {}
/// A container, read as a view of its own. Only the fields declared inside it are kept.
pub enum Part {}

/// Whether the allow-list keeps all that lies below a field of this type.
pub trait Keeping {
    const KEEPS_ALL: bool = true;
}

impl Keeping for Text {}
impl Keeping for Flag {}
impl Keeping for Int {}
impl Keeping for Time {}
impl Keeping for Whole {}
impl Keeping for Partly {}
impl Keeping for Part {
    const KEEPS_ALL: bool = false;
}

/// A field as the allow-list sees it.
pub struct Kept {
    pub pattern: &'static str,
    pub keeps_all: bool,
    pub inside: &'static [Fields],
}

/// The fields of one [`fields!`](crate::fields) group.
pub type Fields = &'static [Kept];

impl Kept {
    pub const fn of<T: Keeping>(field: Field<T>, inside: &'static [Fields]) -> Kept {
        Kept {
            pattern: field.pattern,
            keeps_all: T::KEEPS_ALL,
            inside,
        }
    }
}

/// Declares groups of fields. Each group is a module with a constant for each field, and `FIELDS`
/// for the allow-list. After `=>` stand the groups that are read inside a [`Part`].
///
/// ```text
/// fields! {
///     pub mod seed {
///         VERSION: Text = "status.gardener.version";
///         TAINTS: Part = "spec.taints[*]" => taint;
///     }
/// }
/// ```
#[macro_export]
macro_rules! fields {
    ($($(#[$about:meta])* $visible:vis mod $group:ident {
        $($(#[$doc:meta])* $name:ident: $shape:ident = $pattern:expr $(=> $($inside:ident),+)?;)*
    })*) => {$(
        $(#[$about])*
        $visible mod $group {
            #[allow(unused_imports)]
            use super::*;
            $($(#[$doc])* pub const $name: $crate::model::Field<$crate::model::$shape> =
                $crate::model::Field::new($pattern);)*
            #[allow(dead_code)]
            pub const FIELDS: $crate::model::Fields =
                &[$($crate::model::Kept::of($name, &[$($($inside::FIELDS),+)?])),*];
        }
    )*};
}
