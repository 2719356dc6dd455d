//! The one piece of code that writes files. Each is staged beside itself and then renamed, so that
//! it is always wholly old or wholly new.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

/// Who may use a file that is new. One that is replaced keeps its own rights.
#[derive(Clone, Copy)]
pub enum Access {
    Private,
    Shared,
    Script,
}

/// A file that could not be written, and is as it was.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be written: {cause}", path.display())]
pub struct Unwritten {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl Unwritten {
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Unwritten {
        let path = path.to_owned();
        |cause| Unwritten { path, cause }
    }
}

/// A file's new content, on disk but not yet in place. Dropping it leaves nothing behind.
pub struct Staged {
    path: PathBuf,
    staged: TempPath,
}

/// Writes a file whole or not at all. A pipe or a device is written directly.
pub fn write(
    path: &Path,
    access: Access,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Unwritten> {
    // Such a name may lead to a plain file that the shell has open.
    let is_descriptor = path.starts_with("/dev/fd")
        || ["/dev/stdout", "/dev/stderr"]
            .map(Path::new)
            .contains(&path);
    if is_descriptor || path.metadata().is_ok_and(|target| !target.is_file()) {
        let file = File::options().append(true).open(path);
        return file
            .and_then(|file| fill_buffered(&file, fill))
            .map_err(Unwritten::at(path));
    }
    Staged::new(path, access, fill)?.commit()
}

/// Fails if no file could be made in the folder, or in the nearest one above it that exists.
pub fn check_folder(folder: &Path) -> Result<(), Unwritten> {
    let existing = folder.ancestors().find(|folder| folder.exists());
    let probe = temporary_in(existing.unwrap_or(Path::new(".")), Access::Private);
    probe.map(drop).map_err(Unwritten::at(folder))
}

impl Staged {
    /// A link stays, and the file that it leads to is replaced.
    pub fn new(
        path: &Path,
        access: Access,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged, Unwritten> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path));
        target
            .and_then(|target| stage(target, access, fill))
            .map_err(Unwritten::at(path))
    }

    pub fn of_bytes(path: &Path, access: Access, bytes: &[u8]) -> Result<Staged, Unwritten> {
        Staged::new(path, access, |out| out.write_all(bytes))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn commit(self) -> Result<(), Unwritten> {
        let Staged { path, staged } = self;
        staged
            .persist(&path)
            .map_err(|error| Unwritten::at(&path)(error.error))?;
        // Makes the rename last. Not every system can open a folder.
        if let Some(Ok(folder)) = path.parent().map(File::open) {
            let _ = folder.sync_all();
        }
        Ok(())
    }
}

fn stage(
    path: PathBuf,
    access: Access,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Staged> {
    let old = path.metadata().ok();
    let access = if old.is_some() {
        Access::Private
    } else {
        access
    };
    let file = temporary_in(path.parent().unwrap_or(Path::new(".")), access)?;
    if let Some(old) = old {
        keep_identity(&path, &old, file.as_file())?;
    }
    fill_buffered(file.as_file(), fill)?;
    file.as_file().sync_all()?;
    Ok(Staged {
        path,
        staged: file.into_temp_path(),
    })
}

fn fill_buffered(
    file: &File,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    out.flush()
}

/// The name is one that neither an installer nor an audit reads, should a crash leave it behind.
fn temporary_in(folder: &Path, access: Access) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("._drift-").suffix(".tmp");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(match access {
        Access::Private => 0o600,
        Access::Shared => 0o666,
        Access::Script => 0o777,
    }));
    // tempfile's own message would name the temporary file, which means nothing to the user.
    builder
        .tempfile_in(folder)
        .map_err(|error| error.kind().into())
}

/// The owner, the mode, and the extended attributes, among which is the ACL.
#[cfg(unix)]
fn keep_identity(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    use xattr::FileExt;
    const ACL: &str = "system.posix_acl_access";

    let own = new.metadata()?;
    if (own.uid(), own.gid()) != (old.uid(), old.gid()) {
        fchown(new, Some(old.uid()), Some(old.gid()))?;
    }
    // The folder's default ACL would let in people whom the old file kept out.
    if let Ok(Some(_)) = new.get_xattr(ACL) {
        new.remove_xattr(ACL)?;
    }
    // A file system that has none fails to list them.
    for name in xattr::list(path).into_iter().flatten() {
        if let Some(value) = xattr::get(path, &name)?
            && new.get_xattr(&name)?.as_ref() != Some(&value)
        {
            new.set_xattr(&name, &value)?;
        }
    }
    new.set_permissions(old.permissions())
}

#[cfg(not(unix))]
fn keep_identity(_: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    new.set_permissions(old.permissions())
}
