//! The dump that `collect` writes. The objects were sanitized when they were read, so they hold no secrets.

use crate::families::catalog;
use crate::model::printable::pretty;
use crate::model::{Cluster, Fragment, History, Marking, Obj, Problem, World};
use crate::source::layout::dump_format::{
    ClusterEntry, FORMAT_VERSION, FragmentEntry, KindEntry, MANIFEST, Manifest, ObjectEntry,
    ProblemEntry,
};
use crate::source::text::yaml::write as yaml;
use crate::source::{azure, with_history};

use std::io::Write;

const ROOT: &str = "kubectl-drift-dump";

/// The same world gives the same bytes.
pub fn write(world: &World, out: impl Write) -> anyhow::Result<()> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(
        out,
        flate2::Compression::default(),
    ));
    let mut add = |name: &str, text: &str| {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, format!("{ROOT}/{name}"), text.as_bytes())
    };
    let manifest = Manifest {
        format_version: FORMAT_VERSION,
        written_by: concat!("kubectl-drift ", env!("CARGO_PKG_VERSION")).into(),
        clusters: world
            .clusters
            .iter()
            .enumerate()
            .map(|(number, cluster)| cluster_entry(number + 1, cluster))
            .collect(),
        azure: world
            .external
            .values()
            .map(|resource| azure::to_entry(resource))
            .collect(),
        problems: world.problems.iter().map(problem_entry).collect(),
        notes: world.notes.clone(),
    };
    add(MANIFEST, &pretty(&manifest)?)?;
    for (cluster, entry) in world.clusters.iter().zip(&manifest.clusters) {
        for kind in catalog::kinds()
            .iter()
            .filter(|kind| !cluster.stored(**kind).is_empty())
        {
            let name = format!("{}/{}.yaml", entry.folder, kind.resource());
            add(&name, &documents(cluster.stored(*kind))?)?;
        }
    }
    archive.into_inner()?.finish()?.flush()?;
    Ok(())
}

fn documents(objects: &[Obj]) -> serde_json::Result<String> {
    let mut text = String::new();
    for object in objects {
        if !text.is_empty() {
            text.push_str("---\n");
        }
        text.push_str(&yaml::to_string(&with_history(object))?);
    }
    Ok(text)
}

fn cluster_entry(number: usize, cluster: &Cluster) -> ClusterEntry {
    ClusterEntry {
        name: cluster.name.to_string(),
        folder: format!("cluster-{number}"),
        source: cluster.formats(),
        role: cluster.role,
        namespace: cluster.scope.clone(),
        kubernetes_version: cluster.kubernetes_version.clone(),
        kinds: cluster
            .listings
            .iter()
            .map(|(kind, listing)| (kind.resource(), KindEntry::of(listing)))
            .collect(),
        objects: cluster.stored_objects().map(object_entry).collect(),
        fragments: cluster.fragments.iter().map(fragment_entry).collect(),
    }
}

fn fragment_entry(fragment: &Fragment) -> FragmentEntry {
    FragmentEntry {
        resource: fragment.kind.resource(),
        file: fragment.file.to_string(),
        line: fragment.line,
        form: fragment.form.clone(),
    }
}

fn object_entry(object: &Obj) -> ObjectEntry {
    let (masked, withheld): (Vec<_>, Vec<_>) = object
        .marks()
        .into_iter()
        .partition(|mark| mark.marking == Marking::Masked);
    ObjectEntry {
        resource: object.kind.resource(),
        namespace: object.namespace.clone(),
        name: object.name.clone(),
        file: object.origin.file.as_deref().map(str::to_owned),
        line: object.origin.line,
        live: object.origin.is_live(),
        wrapper: object
            .wrapped_origin()
            .and_then(|origin| origin.wrapper)
            .map(str::to_owned),
        history_lost: object.history == History::Lost,
        masked: masked.iter().map(|mark| mark.path.to_string()).collect(),
        withheld: withheld.iter().map(|mark| mark.path.to_string()).collect(),
    }
}

fn problem_entry(problem: &Problem) -> ProblemEntry {
    let Problem {
        cluster,
        file,
        line,
        message,
        kinds,
        is_forbidden,
    } = problem.clone();
    ProblemEntry {
        cluster,
        file,
        line,
        message,
        kinds: kinds.iter().map(|kind| kind.resource()).collect(),
        forbidden: Some(is_forbidden),
    }
}
