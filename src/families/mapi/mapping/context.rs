//! What the conversions know of an installation besides the master in question.

use crate::compare::conversion;
use crate::model::{Json, Known, Partial, known};

/// A place that a conversion reads.
pub type Source<'s> = conversion::Source<'s, Context>;
/// A place that a conversion writes.
pub type Target<'t> = conversion::Target<'t, Context>;

/// The facts that all the masters of an installation share.
#[derive(Clone)]
pub struct Context {
    /// The infrastructure id.
    pub id: Known<String>,
    /// The masters' provider specs, those of the state file first.
    pub specs: Vec<Partial>,
}

impl Context {
    pub fn id(&self) -> Known<&str> {
        self.id.as_deref().map_err(Clone::clone)
    }

    /// The zone that the first master in this AWS subnet names beside it.
    pub fn zone_of_subnet(&self, id: &str) -> Known<Option<&str>> {
        let zone = |spec| Partial::at(spec, &"placement.availabilityZone".into());
        let first = known::find(&self.specs, |spec| {
            Ok(spec.at(&"subnet.id".into())? == id && zone(spec)?.word("").is_some())
        })?;
        first.map(|spec| Ok(zone(spec)?.text(""))).transpose()
    }
}
