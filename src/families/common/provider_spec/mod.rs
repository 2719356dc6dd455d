//! The Machine API's provider specs: decoded, defaulted, checked and compared as its controllers do.

mod comparison;
mod edits;
mod facts;
mod platform;
mod spec;
pub mod webhook;

pub use comparison::Comparison;
pub use edits::edits;
pub use facts::Facts;
pub use platform::{Platform, table_release};
pub use spec::{Spec, SpecError};
