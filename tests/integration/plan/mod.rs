//! `plan` on files. What each controller does is in the cases; these test the change and the reports.

mod azure;
pub mod demo;
mod dumps;
mod inputs;
mod merging;
mod reports;
mod secrets;
mod verdict;
