//! The dump that `collect` writes. The objects passed the door when they were read, so they hold no secrets.

use crate::model::printable::pretty;
use crate::model::{Cluster, Kind, Obj, Path, Problem, World};
use crate::source::layout::collected::{
    ClusterEntry, FORMAT_VERSION, MANIFEST, Manifest, ObjectEntry, ProblemEntry,
};
use crate::source::text::yaml::write as yaml;
use serde_json::Value;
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
            .azure
            .values()
            .map(|record| (**record).clone())
            .collect(),
        problems: world.problems.iter().map(problem_entry).collect(),
        notes: world.notes.clone(),
    };
    add(MANIFEST, &pretty(&manifest)?)?;
    for (cluster, entry) in world.clusters.iter().zip(&manifest.clusters) {
        for kind in Kind::ALL
            .iter()
            .filter(|kind| !cluster.all(**kind).is_empty())
        {
            let documents = cluster
                .all(*kind)
                .iter()
                .map(|object| yaml::to_string(&object.view::<Value>()));
            add(
                &format!("{}/{}.yaml", entry.folder, kind.resource()),
                &documents.collect::<Result<Vec<_>, _>>()?.join("---\n"),
            )?;
        }
    }
    archive.into_inner()?.finish()?.flush()?;
    Ok(())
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
            .map(|(kind, listing)| (kind.resource(), listing.clone()))
            .collect(),
        objects: cluster.objects().map(object_entry).collect(),
    }
}

fn object_entry(object: &Obj) -> ObjectEntry {
    ObjectEntry {
        resource: object.kind.resource(),
        namespace: object.namespace.clone(),
        name: object.name.clone(),
        file: object.origin.file.as_deref().map(str::to_owned),
        line: object.origin.line,
        live: object.origin.live,
        unknown: object.unknown.iter().map(Path::to_string).collect(),
        stripped: object.stripped.iter().map(Path::to_string).collect(),
    }
}

fn problem_entry(problem: &Problem) -> ProblemEntry {
    let Problem {
        cluster,
        file,
        line,
        message,
        kinds,
    } = problem.clone();
    ProblemEntry {
        cluster,
        file,
        line,
        message,
        kinds: kinds.iter().map(|kind| kind.resource()).collect(),
    }
}
