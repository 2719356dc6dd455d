//! Compares two worlds that were both read. `clusters` pairs their clusters, the families pair the
//! objects, `managers` says who wrote each difference, and `findings` compares the two audits.

mod clusters;
mod findings;
mod managers;
mod notes;
mod objects;
mod result;
mod run;

pub use result::{Altered, Diff, Side, Written};
pub use run::{diff, second_round};
