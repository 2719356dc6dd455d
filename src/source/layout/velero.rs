//! A Velero or OADP backup.

use super::dump::{BULKY_RESOURCES, Dump, Layout, Marker, PLAIN, Steps};
use crate::families::catalog;
use crate::model::{Coverage, Kinds, Why};
use crate::source::ClusterInput;

pub const LAYOUT: Layout = Layout {
    name: "velero",
    marker: Marker::Path(|steps| Some(entry(steps)?.depth)),
    skips,
    read,
    ..PLAIN
};

/// What the path of an object's file says.
struct Entry<'s> {
    /// Of the backup's root.
    depth: usize,
    resource: &'s str,
    /// The version's folder, if there is one.
    version: Option<&'s str>,
}

fn entry<'s>(steps: Steps<'s>) -> Option<Entry<'s>> {
    if !steps.last()?.ends_with(".json") {
        return None;
    }
    let depth = steps.iter().rposition(|step| *step == "resources")?;
    let (resource, version) = match steps[depth + 1..] {
        [resource, "namespaces", _, _] | [resource, "cluster", _] => (resource, None),
        [resource, version, "namespaces", _, _] | [resource, version, "cluster", _] => {
            (resource, Some(version))
        }
        _ => return None,
    };
    // A repository may have `resources/prod/cluster/` too.
    let is_resource = resource.contains('.')
        || catalog::by_resource(resource).is_some()
        || BULKY_RESOURCES.contains(&resource);
    is_resource.then_some(Entry {
        depth,
        resource,
        version,
    })
}

fn is_other_version(steps: Steps) -> bool {
    let version = entry(steps).and_then(|entry| entry.version);
    version.is_some_and(|version| !version.ends_with("-preferredversion"))
}

fn skips(steps: Steps, wanted: &Kinds) -> bool {
    if let Some(entry) = entry(steps) {
        return !catalog::by_resource(entry.resource).is_some_and(|kind| wanted.contains(&kind));
    }
    // What lies beside a backup in its bucket.
    let [.., "backups", backup, name] = steps else {
        return false;
    };
    name.strip_prefix(backup).is_some_and(|rest| {
        rest.starts_with('-') && rest.ends_with(".gz") && !rest.ends_with(".tar.gz")
    })
}

fn read(mut dump: Dump) -> Vec<ClusterInput> {
    dump.retain(|steps| !is_other_version(steps));
    vec![ClusterInput {
        // A backup is filtered by namespace and label.
        coverage: Coverage::Partial(Why::Selective),
        ..dump.into_input()
    }]
}
