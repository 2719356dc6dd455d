//! The dump formats, one file each, and what a repository's files mean. A layout says what marks its
//! dump, what may be skipped, and what its files mean.

mod clusterctl;
mod collected;
mod dump;
pub mod dump_format;
mod etcd_snapshot;
mod found;
mod gardener_backup;
mod helm;
mod insights;
pub mod install;
pub mod kustomization;
mod must_gather;
pub mod no_manifest;
mod recognise;
mod table;
#[cfg(test)]
mod tests;
mod troubleshoot;
mod velero;

pub use dump::Handling;
pub use found::Found;
pub use recognise::recognise;
pub use table::{handling, is_junk, skips};
