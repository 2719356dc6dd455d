//! A troubleshoot.sh support bundle.

use super::dump::{Dump, Handling, Layout, Marker, Steps};
use crate::families::catalog;
use crate::families::common::kubernetes::NODE;
use crate::model::{Kind, Kinds, Problem};
use crate::source::ClusterInput;

pub const LAYOUT: Layout = Layout {
    name: "support-bundle",
    marker: Marker::Path(root),
    skips,
    handling,
    read,
};

fn root(steps: Steps) -> Option<usize> {
    let depth = steps.iter().position(|step| *step == "cluster-resources")?;
    matches!(
        steps[depth + 1..],
        ["custom-resources", _, ..] | ["nodes.json" | "groups.json" | "resources.json"]
    )
    .then_some(depth)
}

fn skips(steps: Steps, wanted: &Kinds) -> bool {
    match steps
        .iter()
        .position(|step| *step == "cluster-resources")
        .map(|depth| &steps[depth + 1..])
    {
        Some(["custom-resources", resource, ..])
            if resource.contains('.') && !resource.ends_with("-errors.json") =>
        {
            !catalog::by_resource(resource.trim_end_matches(".json").trim_end_matches(".yaml"))
                .is_some_and(|kind| wanted.contains(&kind))
        }
        Some(["pods", "logs", ..]) => true,
        _ => false,
    }
}

fn handling(steps: Steps) -> Handling {
    match steps {
        [.., name] if name.ends_with("-errors.json") && steps.contains(&"cluster-resources") => {
            Handling::Raw
        }
        [.., "cluster-resources", "nodes.json"] => Handling::Implied("v1", "Node"),
        _ => Handling::Text,
    }
}

fn read(mut dump: Dump) -> Vec<ClusterInput> {
    dump.retain(|steps| {
        matches!(
            steps,
            [_] | ["cluster-resources", "nodes.json" | "nodes-errors.json"]
                | ["cluster-resources", "custom-resources" | "deployments", ..]
        )
    });
    for file in &mut dump.files {
        let Some(errors) = file.content.raw.take() else {
            continue;
        };
        let text = String::from_utf8_lossy(&errors);
        let words: Vec<&str> = text
            .split(|c: char| !(c.is_alphanumeric() || c == '.' || c == '-'))
            .collect();
        let mut failed: Vec<Kind> = catalog::kinds()
            .iter()
            .copied()
            .filter(|kind| !kind.is_built_in() && words.contains(&kind.resource().as_str()))
            .collect();
        if file.path.name() == "nodes-errors.json" && text.contains('"') {
            failed.push(NODE);
        }
        for kind in failed {
            let problem = Problem::in_file(
                &file.path.shown,
                None,
                format!("the bundle could not list {}", kind.resource()),
            );
            file.content.damage(problem.hiding([kind]));
        }
    }
    vec![dump.into_input()]
}
