//! The files of a run. None is replaced if it has changed since it was read.

use super::edit::{self, Uneditable};
use crate::model::{Obj, Object, Patch, World};
use crate::store::file::{Access, Staged, Unwritten};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

type Digest = Vec<u8>;

/// Why a file is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum Untouched {
    #[error("{path} cannot be read: {1}", path = .0.display())]
    Unreadable(PathBuf, io::Error),
    #[error("{} has changed since it was read, so it is not overwritten. Run fix again", .0.display())]
    Changed(PathBuf),
    #[error("{} cannot be written: it has hard links, which a safe replacement would break", .0.display())]
    HardLinked(PathBuf),
    #[error("{path} cannot be edited: {1}", path = .0.display())]
    Uneditable(PathBuf, Uneditable),
    #[error(transparent)]
    Unwritten(#[from] Unwritten),
}

/// What each file held when it was read, by the path that its links lead to.
#[derive(Default)]
pub struct Files {
    digests: BTreeMap<PathBuf, Digest>,
    resolved: BTreeMap<PathBuf, PathBuf>,
}

/// A file's new text, which is not yet in place.
pub struct Edited {
    staged: Staged,
    digest: Digest,
    patches: Vec<Patch>,
}

fn digest(bytes: &[u8]) -> Digest {
    aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, bytes)
        .as_ref()
        .to_vec()
}

/// Every file that holds this very object, as it was named.
fn named_paths(object: &Object) -> impl Iterator<Item = &Path> {
    let origins = [&object.origin].into_iter().chain(&object.copies);
    origins.filter_map(|origin| origin.editable.as_deref())
}

impl Files {
    pub fn remember(world: &World) -> Files {
        let named: BTreeSet<&Path> = world
            .stored_objects()
            .flat_map(|object| named_paths(object))
            .collect();
        let mut files = Files::default();
        for path in named {
            let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            if let Ok(bytes) = std::fs::read(&real) {
                files.digests.insert(real.clone(), digest(&bytes));
            }
            files.resolved.insert(path.to_owned(), real);
        }
        files
    }

    fn paths_of(&self, object: &Object) -> BTreeSet<&PathBuf> {
        named_paths(object)
            .filter_map(|path| self.resolved.get(path))
            .collect()
    }

    fn read_unchanged(&self, path: &Path, mut file: &File) -> Result<Vec<u8>, Untouched> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(unreadable(path))?;
        if self.digests.get(path) != Some(&digest(&bytes)) {
            return Err(Untouched::Changed(path.to_owned()));
        }
        Ok(bytes)
    }

    /// Writes the new text of every file, but puts none in place.
    pub fn stage(&self, patches: &[&Patch], evidence: &[&Obj]) -> Result<Vec<Edited>, Untouched> {
        if patches.is_empty() {
            return Ok(Vec::new());
        }
        let mut by_file: BTreeMap<&PathBuf, Vec<Patch>> = BTreeMap::new();
        for path in evidence.iter().flat_map(|object| self.paths_of(object)) {
            by_file.entry(path).or_default();
        }
        for patch in patches {
            for path in self.paths_of(&patch.object) {
                by_file.entry(path).or_default().push((*patch).clone());
            }
        }
        let mut edited = Vec::new();
        for (path, patches) in by_file {
            let file = File::open(path).map_err(unreadable(path))?;
            let old = self.read_unchanged(path, &file)?;
            if patches.is_empty() {
                continue;
            }
            if has_hard_links(&file) {
                return Err(Untouched::HardLinked(path.clone()));
            }
            let new = edit::edited(&old, &patches)
                .map_err(|why| Untouched::Uneditable(path.clone(), why))?;
            edited.push(Edited {
                staged: Staged::of_bytes(path, Access::Private, &new)?,
                digest: digest(&new),
                patches,
            });
        }
        Ok(edited)
    }

    /// The last look and the rename are under one lock, so that two runs cannot lose an edit.
    /// Returns the file, and the patches that have landed with it.
    pub fn commit(&mut self, edited: Edited) -> Result<(PathBuf, Vec<Patch>), Untouched> {
        let path = edited.staged.path().to_owned();
        let locked = lock(&path).map_err(unreadable(&path))?;
        // The run that held the lock has put another file at the path.
        if same_file::Handle::from_path(&path).ok().as_ref() != Some(&locked) {
            return Err(Untouched::Changed(path));
        }
        self.read_unchanged(&path, locked.as_file())?;
        edited.staged.commit()?;
        self.digests.insert(path.clone(), edited.digest);
        Ok((path, edited.patches))
    }
}

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Untouched {
    |error| Untouched::Unreadable(path.to_owned(), error)
}

fn lock(path: &Path) -> io::Result<same_file::Handle> {
    // NFS locks only a file that is open for writing.
    let file = File::options()
        .read(true)
        .write(true)
        .open(path)
        .or_else(|_| File::open(path))?;
    match file.lock() {
        Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
        _ => same_file::Handle::from_file(file),
    }
}

#[cfg(unix)]
fn has_hard_links(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.nlink() > 1)
}

#[cfg(not(unix))]
fn has_hard_links(_: &File) -> bool {
    false
}
