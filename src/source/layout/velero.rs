//! A Velero or OADP backup.

use super::dump::{Dump, Layout, Marker, PLAIN, Steps};
use crate::families::catalog;
use crate::model::{Coverage, Kinds, Why};
use crate::source::ClusterInput;

pub const LAYOUT: Layout = Layout {
    name: "velero",
    marker: Marker::Path(|steps| Some(entry(steps)?.0)),
    skips,
    read,
    ..PLAIN
};

/// The root's depth, the resource, and the version's folder if there is one.
fn entry<'s>(steps: Steps<'s>) -> Option<(usize, &'s str, Option<&'s str>)> {
    if !steps.last()?.ends_with(".json") {
        return None;
    }
    let depth = steps.iter().rposition(|step| *step == "resources")?;
    // A repository may have `resources/prod/cluster/` too.
    let is_resource = |name: &&&str| {
        name.contains('.')
            || catalog::by_resource(name).is_some()
            || super::dump::BULKY_RESOURCES.contains(*name)
    };
    steps.get(depth + 1).filter(is_resource)?;
    match steps[depth + 1..] {
        [resource, "namespaces", _, _] | [resource, "cluster", _] => Some((depth, resource, None)),
        [resource, version, "namespaces", _, _] | [resource, version, "cluster", _] => {
            Some((depth, resource, Some(version)))
        }
        _ => None,
    }
}

fn is_other_version(steps: Steps) -> bool {
    entry(steps).is_some_and(|(_, _, version)| {
        version.is_some_and(|version| !version.ends_with("-preferredversion"))
    })
}

fn skips(steps: Steps, wanted: &Kinds) -> bool {
    match (entry(steps), steps) {
        (Some((_, resource, _)), _) => {
            !catalog::by_resource(resource).is_some_and(|kind| wanted.contains(&kind))
        }
        // What lies beside a backup in its bucket.
        (None, [.., "backups", backup, name]) => name.strip_prefix(backup).is_some_and(|rest| {
            rest.starts_with('-') && rest.ends_with(".gz") && !rest.ends_with(".tar.gz")
        }),
        _ => false,
    }
}

fn read(mut dump: Dump) -> Vec<ClusterInput> {
    dump.retain(|steps| !is_other_version(steps));
    vec![ClusterInput {
        // A backup is filtered by namespace and label.
        coverage: Coverage::Partial(Why::Selective),
        ..dump.into_input()
    }]
}
