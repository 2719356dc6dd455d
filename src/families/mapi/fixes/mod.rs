//! The patches that `mapi/` offers.

pub mod capi_side;
pub mod record_instance;
pub mod sync;
mod synced;
mod template;
