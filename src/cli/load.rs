//! Reads the sources into a world, with progress on a terminal.

use super::inputs::Azure;
use super::sources::Sources;
use super::{connection, terminal};
use crate::audit::Options;
use crate::families::common::kubernetes::SECRET;
use crate::families::{FAMILIES, capz, catalog};
use crate::model::{Kinds, World};
use crate::source::live::{self, Sessions};
use crate::source::{self, layout};
use std::path::Path;
use std::time::Duration;

/// Azure's CLI is slow to start, and slow to list.
const AZ_DEADLINE: Duration = Duration::from_secs(25);

/// `plan` and `diff` read more than the selected rules do, but Secrets only for a rule.
pub fn all_kinds(options: &Options) -> Kinds {
    let mut kinds = catalog::kinds().clone();
    kinds.remove(&SECRET);
    kinds.extend(options.kinds());
    kinds
}

pub async fn load(
    sources: &Sources,
    flags: &connection::Flags,
    azure: &Azure,
    live_kinds: &Kinds,
    file_kinds: &Kinds,
) -> (World, Sessions) {
    if sources.is_bare && layout::install::is_at(Path::new(".")) {
        terminal::complain(
            "note",
            "this is an openshift-install directory, but with no path the current context is read. For the files, add: -f .",
        );
    }
    let mut from_files = Vec::new();
    if !sources.paths.is_empty() {
        let progress = terminal::progress(
            "{spinner} reading {wide_bar} {decimal_bytes} of {decimal_total_bytes}",
            0,
        );
        from_files = source::read_inputs(&sources.paths, file_kinds, &sources.extras, &progress);
    }
    let connected = live::connect(sources.targets.clone(), flags.parallel).await;
    let options = live::ReadOptions {
        parallel: flags.parallel,
        extras: sources.extras.clone(),
        namespaces: sources.namespaces.clone(),
        scope: sources.scope.clone(),
    };
    let progress = match connected.len() {
        0 => indicatif::ProgressBar::hidden(),
        clusters => terminal::progress(
            "{spinner} read {pos} of {len} clusters  {wide_msg}",
            clusters as u64,
        ),
    };
    let (clusters, sessions) = live::read(connected, live_kinds, &options, &progress).await;
    let mut world = source::assemble(clusters.into_iter().chain(from_files).collect());
    if sources.scope.is_some() {
        for cluster in &mut world.clusters {
            cluster.scope = sources.scope.clone();
        }
    }
    if live_kinds.contains(&SECRET) && !sources.targets.is_empty() {
        let places = FAMILIES
            .iter()
            .flat_map(|family| family.second_round(&world))
            .collect();
        let so = "ShootStates are checked for the essential secrets only";
        sessions.add_secrets(&mut world, places, so).await;
    }
    if azure.az {
        let requests = capz::az_requests(&world);
        source::az::add_records(
            &mut world,
            requests,
            flags.request_timeout.unwrap_or(AZ_DEADLINE),
        )
        .await;
    }
    (world, sessions)
}
