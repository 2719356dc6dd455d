//! What a family tells `diff` of the time between two worlds, and the parts that all families share.

mod counterparts;
mod span;
mod turnover;

pub use counterparts::{Counterparts, shows_absence};
pub use span::{Account, Span};
pub use turnover::{Explainer, Shift, Turnover, shifts};
