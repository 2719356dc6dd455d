//! Tests that run the binary. Those that need other programs are ignored by default; `.ci/run` installs them.
#![allow(clippy::unwrap_used)]

mod support;

mod api_faults;
mod architecture;
#[cfg(unix)]
mod azure_cli;
mod cases;
#[cfg(unix)]
mod cluster;
mod collect;
mod command_line;
mod connections;
mod control_plane;
mod damage;
mod diff;
mod evidence;
mod fix_files;
mod fixes;
mod gardener;
mod generated;
mod injuries;
mod inputs;
mod machine_api;
mod masks;
mod metrics;
mod openshift;
mod plan;
mod plan_masters;
mod pools;
mod preflight;
#[cfg(unix)]
mod prompts;
mod remains;
mod reports;
mod repositories;
mod since;
mod snapshots;
mod text_report;
