//! The patches that keep an Azure shoot's old subnet through a move.

pub mod annotate_zone;
pub mod reconcile;
pub mod record_zone;
