//! `oc adm must-gather` and `oc adm inspect`.

use super::dump::{Dump, Handling, Layout, Marker, Steps};
use crate::families::catalog;
use crate::model::{Kind, Kinds};
use crate::source::content::File;
use crate::source::input_path::InputPath;
use std::collections::BTreeSet;

pub const LAYOUT: Layout = Layout {
    name: "must-gather",
    marker: Marker::Path(image_depth),
    skips,
    handling: |steps| match steps {
        [.., TIMESTAMP] => Handling::Raw,
        _ => Handling::Text,
    },
    read,
};

const TIMESTAMP: &str = "timestamp";

/// No other tree has folders of these names. `insights-data` holds older, masked copies.
const BULK: [&str; 6] = [
    "insights-data",
    "audit_logs",
    "host_service_logs",
    "network_logs",
    "etcd_info",
    "node_core_dumps",
];
/// These are bulk only at the top of an image.
const BULK_IN_IMAGE: [&str; 4] = ["monitoring", "nodes", "pprof", "static-pods"];

fn is_group(step: &str) -> bool {
    matches!(step, "core" | "apps" | "batch" | "policy" | "autoscaling")
        || (step.contains('.')
            && step.rsplit('.').next().is_some_and(|end| {
                matches!(end, "io" | "com" | "org" | "dev" | "cloud" | "net" | "sh")
            }))
}

/// Where the image's folder ends, and the steps from the API group on.
fn resources<'s>(steps: Steps<'s>) -> Option<(usize, Steps<'s>)> {
    (0..steps.len()).find_map(|depth| match &steps[depth..] {
        ["cluster-scoped-resources", rest @ ..] => Some((depth, rest)),
        // Velero's has one step less.
        ["namespaces", _, rest @ ..]
            if rest
                .first()
                .is_some_and(|step| is_group(step) || *step == "pods") =>
        {
            Some((depth, rest))
        }
        _ => None,
    })
}

/// The kind that `<group>/<plural>` stands for. Other vendors' images name one folder `<plural>.<group>`.
fn kind_at(group: &str, plural: &str) -> Option<Kind> {
    catalog::by_resource(group)
        .or_else(|| catalog::by_plural(if group == "core" { "" } else { group }, stem(plural)))
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// A repository may have `namespaces/` too, so it takes a path that only a dump has to mark one.
fn image_depth(steps: Steps) -> Option<usize> {
    let (depth, rest) = resources(steps)?;
    let is_marked = match rest {
        _ if steps[depth] != "namespaces" || (depth > 0 && is_image(steps[depth - 1])) => true,
        ["pods", _, _, _, "logs", ..] => true,
        [group, plural, ..] => *group != "apps" && kind_at(group, plural).is_some(),
        _ => false,
    };
    is_marked.then_some(depth)
}

fn is_image(name: &str) -> bool {
    name.contains("sha256") || name.starts_with("inspect.local.")
}

fn skips(steps: Steps, wanted: &Kinds) -> bool {
    let in_image = |depth: usize| depth > 0 && is_image(steps[depth - 1]);
    if steps.iter().enumerate().any(|(depth, step)| {
        BULK.contains(step)
            || (in_image(depth) && (BULK_IN_IMAGE.contains(step) || step.ends_with(".html")))
    }) {
        return true;
    }
    match resources(steps) {
        Some((depth, ["pods", rest @ ..])) => {
            in_image(depth) || matches!(rest, [_, _, _, "logs", ..])
        }
        Some((depth, [group, plural, ..])) if is_group(group) => match kind_at(group, plural) {
            Some(kind) => !wanted.contains(&kind) && (in_image(depth) || *group != "apps"),
            // Outside an image, an unknown name may be somebody's own for a file of Machines.
            None => {
                in_image(depth)
                    || (*group != "apps" && super::dump::BULKY_RESOURCES.contains(&stem(plural)))
            }
        },
        _ => false,
    }
}

/// All images under one root are one cluster. The root has a `timestamp` of its own, one or two folders up.
pub fn root_of(image: &InputPath, files: &[File]) -> String {
    let steps = image.steps();
    let depth = steps.len() - 1;
    let has = |folder: &str, name: &str| {
        files
            .binary_search_by(|file| file.path.shown.as_str().cmp(&format!("{folder}{name}")))
            .is_ok()
    };
    let is_root = |depth: &usize| {
        [TIMESTAMP, "must-gather.logs"]
            .iter()
            .any(|name| has(image.folder(*depth), name))
            || (*depth > 0 && steps[depth - 1].starts_with("must-gather.local"))
    };
    let by_name = depth
        .checked_sub(1)
        .filter(|parent| steps[*parent].contains("sha256"));
    let is_own_root = depth > 0
        && (steps[depth - 1].starts_with("must-gather.local")
            || steps[depth - 1].starts_with("inspect.local"));
    let reach = if is_own_root { 0 } else { 2 };
    let root = (depth.saturating_sub(reach)..depth)
        .rfind(is_root)
        .or(by_name);
    image.folder(root.unwrap_or(depth)).to_owned()
}

fn read(mut dump: Dump) -> Vec<crate::source::ClusterInput> {
    let image_of = |file: &File| {
        Some(
            file.path
                .folder(image_depth(&file.path.steps())?)
                .to_owned(),
        )
    };
    let images: BTreeSet<String> = dump.files.iter().filter_map(image_of).collect();
    // Logs quote objects that are long gone.
    dump.files.retain(|file| {
        let steps = file.path.steps();
        let is_bulk = |(depth, step): (usize, &&str)| {
            BULK.contains(step)
                || (BULK_IN_IMAGE.contains(step) && images.contains(file.path.folder(depth)))
        };
        let is_log = matches!(resources(&steps), Some((_, ["pods", ..])))
            || [".log", ".logs"]
                .iter()
                .any(|end| file.path.shown.ends_with(end));
        !is_log && !steps.iter().enumerate().any(is_bulk)
    });
    let collected = dump.files.iter().filter_map(start_time).min();
    let mut input = dump.into_input().collected_at(collected);
    // It is full of tables, and nobody meant them to be audited.
    input.content.notes.clear();
    vec![input]
}

/// The file opens with a time as Go prints it: `2026-01-12 09:30:00.5 +0000 UTC m=+14.3`.
fn start_time(file: &File) -> Option<jiff::Timestamp> {
    let text = std::str::from_utf8(file.content.raw.as_deref()?).ok()?;
    let words: Vec<&str> = text.split_whitespace().take(3).collect();
    jiff::Timestamp::strptime("%Y-%m-%d %H:%M:%S%.f %z", words.join(" ")).ok()
}
