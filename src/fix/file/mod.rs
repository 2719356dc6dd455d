//! `--in-place`. Each file is staged beside itself and then renamed, so it is always wholly old or wholly new.

mod edit;
mod splice;
#[cfg(test)]
mod tests;

use crate::model::{Obj, Object, Patch, World};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

type Digest = Vec<u8>;

/// What each file held when it was read, by the path that its links lead to.
#[derive(Default)]
pub struct Files(BTreeMap<PathBuf, Digest>);

pub struct Staged {
    path: PathBuf,
    file: NamedTempFile,
    digest: Digest,
    patches: Vec<Patch>,
}

fn digest(bytes: &[u8]) -> Digest {
    aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, bytes)
        .as_ref()
        .to_vec()
}

/// Every file that holds this very object.
fn paths_of(object: &Object) -> impl Iterator<Item = PathBuf> {
    let origins = [&object.origin].into_iter().chain(&object.copies);
    origins
        .filter_map(|origin| origin.editable.as_deref())
        .map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()))
}

impl Files {
    pub fn remember(world: &World) -> Files {
        let mut objects: Vec<&Obj> = world.stored_objects().collect();
        objects.dedup_by(|next, kept| {
            next.copies.is_empty() && next.origin.editable == kept.origin.editable
        });
        let paths: std::collections::BTreeSet<PathBuf> = objects
            .into_iter()
            .flat_map(|object| paths_of(object))
            .collect();
        Files(
            paths
                .into_iter()
                .filter_map(|path| Some((path.clone(), digest(&std::fs::read(path).ok()?))))
                .collect(),
        )
    }

    fn read_unchanged(&self, path: &Path) -> Result<Vec<u8>, String> {
        let bytes = std::fs::read(path)
            .map_err(|error| format!("{} cannot be read: {error}", path.display()))?;
        match self.0.get(path) == Some(&digest(&bytes)) {
            true => Ok(bytes),
            false => Err(format!(
                "{} has changed since it was read, so it is not overwritten. Run fix again",
                path.display()
            )),
        }
    }

    /// Writes the new text of every file, but puts none in place.
    pub fn stage(&self, patches: &[&Patch], evidence: &[&Obj]) -> Result<Vec<Staged>, String> {
        let mut by_file: BTreeMap<PathBuf, Vec<Patch>> = BTreeMap::new();
        for (patch, path) in patches
            .iter()
            .flat_map(|patch| paths_of(&patch.object).map(move |path| (*patch, path)))
        {
            let own = by_file.entry(path).or_default();
            own.extend((!own.contains(patch)).then(|| patch.clone()));
        }
        for path in evidence
            .iter()
            .flat_map(|object| paths_of(object))
            .filter(|path| !patches.is_empty() && !by_file.contains_key(path))
        {
            self.read_unchanged(&path)?;
        }
        let stage = |(path, patches): (PathBuf, Vec<Patch>)| {
            let new = edit::edited(&self.read_unchanged(&path)?, &patches)
                .map_err(|why| format!("{} cannot be edited: {why}", path.display()))?;
            let file = beside(&path, &new)
                .map_err(|error| format!("{} cannot be written: {error}", path.display()))?;
            Ok(Staged {
                path,
                file,
                digest: digest(&new),
                patches,
            })
        };
        by_file.into_iter().map(stage).collect()
    }

    /// Returns the patches that have landed with it.
    pub fn commit(
        &mut self,
        Staged {
            path,
            file,
            digest,
            patches,
        }: Staged,
    ) -> Result<Vec<Patch>, String> {
        self.read_unchanged(&path)?;
        file.persist(&path)
            .map_err(|error| format!("{} cannot be replaced: {}", path.display(), error.error))?;
        // Makes the rename last. Not every system can open a folder.
        let _ = path
            .parent()
            .map(|folder| std::fs::File::open(folder).and_then(|folder| folder.sync_all()));
        self.0.insert(path, digest);
        Ok(patches)
    }
}

fn beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let old = path.metadata()?;
    // The name is one that neither the installer nor an audit reads, should a crash leave it behind.
    let mut file = tempfile::Builder::new()
        .prefix("._drift-")
        .suffix(".tmp")
        .tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    keep_identity(&old, file.as_file())?;
    file.as_file().set_permissions(old.permissions())?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

#[cfg(unix)]
fn keep_identity(old: &std::fs::Metadata, new: &std::fs::File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    if old.nlink() > 1 {
        return Err(io::Error::other(
            "it has hard links, which a safe replacement would break",
        ));
    }
    let own = new.metadata()?;
    if (own.uid(), own.gid()) == (old.uid(), old.gid()) {
        Ok(())
    } else {
        fchown(new, Some(old.uid()), Some(old.gid()))
    }
}

#[cfg(not(unix))]
fn keep_identity(_: &std::fs::Metadata, _: &std::fs::File) -> io::Result<()> {
    Ok(())
}
