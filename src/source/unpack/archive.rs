//! tar and zip, member by member. Links and special files are passed over.

use super::bounded::Bounded;
use crate::model::limits::{self, Limit};
use crate::source::budget::Budget;
use crate::source::error::ReadError;
use crate::source::input_path::InputPath;
use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A member up to this size is parsed on another thread while the next is unpacked.
const SMALL: u64 = 1 << 20;
const MOST_WAITING: u64 = 16 << 20;

/// Whoever takes an archive's members.
pub trait Members: Sync {
    fn budget(&self) -> &Budget;
    fn wants(&self, member: &InputPath) -> bool;
    /// Whether nothing in it is left to unpack.
    fn is_leaf(&self, member: &InputPath, bytes: &[u8]) -> bool;
    fn read(&self, member: &InputPath, stream: &mut dyn Read) -> Result<(), ReadError>;
    fn fail(&self, member: &InputPath, error: &ReadError);
}

/// Remembers that the stream ended or failed, which tar does not tell from a member's fault.
struct Watched<'w, R> {
    inner: R,
    failure: &'w OnceCell<ReadError>,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let error = match self.inner.read(buffer) {
            // A whole archive closes with a block of zeros, so any end before that is a cut.
            Ok(0) if !buffer.is_empty() => ReadError::Cut,
            Ok(read) => return Ok(read),
            Err(error) => error.into(),
        };
        Err(self.failure.get_or_init(|| error).clone().into())
    }
}

pub fn read_tar(
    members: &impl Members,
    path: &InputPath,
    stream: &mut dyn Read,
) -> Result<(), ReadError> {
    let failure = &OnceCell::new();
    let mut archive = tar::Archive::new(Watched {
        inner: stream,
        failure,
    });
    // The tar crate's own messages quote the header, which may be anything.
    let corrupt = |_: io::Error| ReadError::Damaged("a tar header is corrupt".into());
    let waiting = &AtomicU64::new(0);
    let read = rayon::in_place_scope(|scope| {
        for entry in archive.entries().map_err(corrupt)? {
            members.budget().check_pardons()?;
            let mut entry = entry.map_err(corrupt)?;
            let member = path.member(&String::from_utf8_lossy(&entry.path_bytes()));
            let (form, size) = (entry.header().entry_type(), entry.size());
            if !members.wants(&member) || !(form.is_file() || form.is_gnu_sparse()) {
                continue;
            }
            let read = if form.is_gnu_sparse() {
                members.read(&member, &mut Bounded::new(entry, members.budget()))
            } else if size > SMALL || waiting.load(Relaxed) >= MOST_WAITING {
                members.read(&member, &mut entry)
            } else {
                let mut bytes = Vec::with_capacity(size as usize);
                entry.read_to_end(&mut bytes).map_err(corrupt)?;
                // Unpacking stays in order, so that the same member always meets the limit.
                if members.is_leaf(&member, &bytes) {
                    waiting.fetch_add(size, Relaxed);
                    scope.spawn(move |_| {
                        if let Err(error) = members.read(&member, &mut bytes.as_slice()) {
                            members.fail(&member, &error);
                        }
                        waiting.fetch_sub(size, Relaxed);
                    });
                    continue;
                }
                members.read(&member, &mut bytes.as_slice())
            };
            if failure.get().is_some() {
                break;
            }
            if let Err(error) = read {
                members.fail(&member, &error);
            }
        }
        Ok(())
    });
    failure.get().cloned().map_or(read, Err)
}

pub fn read_zip(members: &impl Members, path: &InputPath, file: &File) -> Result<(), ReadError> {
    let Ok(mut archive) = zip::ZipArchive::new(BufReader::new(file)) else {
        return rescue_zip(members, path, file);
    };
    for index in 0..archive.len() {
        members.budget().check_pardons()?;
        let entry = archive.by_index_raw(index).map_err(io::Error::from)?;
        let member = path.member(&String::from_utf8_lossy(entry.name_raw()));
        let most = entry.compressed_size().saturating_mul(limits::EXPANSION);
        let is_bomb = entry.size() > most.max(limits::EXPANSION_GRACE);
        if !members.wants(&member) || !entry.is_file() {
            continue;
        }
        drop(entry);
        match archive.by_index(index) {
            Ok(_) if is_bomb => members.fail(&member, &Limit::Expansion.into()),
            Ok(mut entry) => read_zip_member(members, &member, &mut entry),
            Err(error) => members.fail(&member, &ReadError::UnsupportedMember(error.to_string())),
        }
    }
    Ok(())
}

/// The index is at the end, so a cut archive has none. Its members may still be read from the front.
fn rescue_zip(members: &impl Members, path: &InputPath, file: &File) -> Result<(), ReadError> {
    let mut stream = BufReader::new(file);
    stream.rewind()?;
    while let Ok(Some(mut entry)) = zip::read::read_zipfile_from_stream(&mut stream) {
        members.budget().check_pardons()?;
        let member = path.member(&String::from_utf8_lossy(entry.name_raw()));
        if entry.is_file() && members.wants(&member) {
            read_zip_member(members, &member, &mut entry);
        }
    }
    Err(ReadError::Cut)
}

/// It is read to its end, where its checksum is.
fn read_zip_member(members: &impl Members, member: &InputPath, entry: &mut dyn Read) {
    let mut bounded = Bounded::new(entry, members.budget());
    let read = members.read(member, &mut bounded).and_then(|()| {
        io::copy(&mut bounded, &mut io::sink())?;
        Ok(())
    });
    if let Err(error) = read {
        members.fail(member, &error);
    }
}
