//! The marketplace plan under which a VM is billed.

use crate::families::capz::kinds::purchase_plan::{OFFER, PUBLISHER, SKU};
use crate::model::{Field, Known, Text, View, known, mask};
use serde_json::Value;

/// A part of a spec or of Azure's record that has a publisher, an offer and a SKU.
#[derive(Clone, Copy)]
pub struct PurchasePlan<'w>(pub View<'w>);

impl PurchasePlan<'_> {
    pub const FIELDS: [Field<Text>; 3] = [PUBLISHER, OFFER, SKU];

    /// Azure ignores letter case in a plan.
    pub fn is(self, other: PurchasePlan) -> Known<bool> {
        known::all(Self::FIELDS.map(|field| {
            let own = self.0.get(field)?.unwrap_or_default();
            Ok(own.eq_ignore_ascii_case(other.0.get(field)?.unwrap_or_default()))
        }))
    }

    /// As a spec has it.
    pub fn to_json(self) -> Known<Value> {
        let entry = |field: Field<Text>| Ok((field.pattern(), self.0.require(field)?));
        Self::FIELDS.into_iter().map(entry).collect()
    }

    /// For a report, where a part that is not known stands as a mask.
    pub fn shown(self) -> Value {
        let entry = |field: Field<Text>| match self.0.get(field) {
            Ok(text) => (field.pattern(), text),
            Err(_) => (field.pattern(), Some(mask::STAND_IN)),
        };
        Self::FIELDS.into_iter().map(entry).collect()
    }
}
