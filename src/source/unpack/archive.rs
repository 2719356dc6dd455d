//! tar and zip, member by member. Links and special files are passed over.

use super::bounded::{Bounded, Expansion};
use super::{Container, Reader};
use crate::source::content::InputPath;
use std::cell::Cell;
use std::io::{self, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A member up to this size is parsed on another thread while the next is unpacked.
const SMALL: u64 = 1 << 20;
const MOST_WAITING: u64 = 16 << 20;

/// Remembers whether the stream ended or failed, which the archive readers do not tell apart from a member's fault.
struct Watched<'w, R> {
    inner: R,
    ended: &'w Cell<bool>,
    failure: &'w Cell<Option<io::Error>>,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let error = match self.inner.read(buffer) {
            Ok(0) if !buffer.is_empty() => io::ErrorKind::UnexpectedEof.into(),
            Ok(read) => return Ok(read),
            Err(error) => error,
        };
        let kind = error.kind();
        if !self.ended.replace(true) {
            self.failure.set(Some(error));
        }
        Err(kind.into())
    }
}

pub fn read_tar(
    reader: &Reader,
    spot: &InputPath,
    stream: &mut dyn Read,
    layers: usize,
) -> io::Result<()> {
    let (ended, failure) = (Cell::new(false), Cell::new(None));
    // A whole archive closes with a block of zeros, so any end of the stream before that is a cut.
    let mut archive = tar::Archive::new(Watched {
        inner: stream,
        ended: &ended,
        failure: &failure,
    });
    let from = || Container {
        layers,
        ..Container::default()
    };
    let waiting = &AtomicU64::new(0);
    let read = rayon::in_place_scope(|scope| {
        for entry in archive.entries()? {
            let mut entry = entry?;
            let member = spot.member(&String::from_utf8_lossy(&entry.path_bytes()));
            if !reader.wants(&member)
                || !(entry.header().entry_type().is_file()
                    || entry.header().entry_type().is_gnu_sparse())
            {
                continue;
            }
            let size = entry.size();
            if size <= SMALL && waiting.load(Relaxed) < MOST_WAITING {
                let mut bytes = Vec::with_capacity(size as usize);
                entry.read_to_end(&mut bytes)?;
                waiting.fetch_add(size, Relaxed);
                scope.spawn(move |_| {
                    let read = reader.peel(&member, &mut bytes.as_slice(), from());
                    reader.record_error(member, read);
                    waiting.fetch_sub(size, Relaxed);
                });
            } else {
                // A sparse member is larger than what is stored of it.
                let expansion = Expansion::of(entry.header().entry_size()?, 0);
                let read = reader.peel(&member, &mut Bounded::new(entry, &expansion), from());
                if ended.get() {
                    break;
                }
                reader.record_error(member, read);
            }
        }
        Ok(())
    });
    // The tar crate's own messages quote the header, which may be anything.
    failure.take().map_or_else(
        || read.map_err(|_: io::Error| io::Error::other("a tar header is corrupt")),
        Err,
    )
}

pub fn read_zip(
    reader: &Reader,
    spot: &InputPath,
    file: std::fs::File,
    layers: usize,
) -> io::Result<()> {
    let expansion = Expansion::of(file.metadata()?.len(), 0);
    let read_member = |name: &str, member: &mut dyn Read| -> io::Result<()> {
        let mut bounded = Bounded::new(member, &expansion);
        let member = spot.member(name);
        let read = reader.peel(
            &member,
            &mut bounded,
            Container {
                layers,
                ..Container::default()
            },
        );
        let read = read.and_then(|()| io::copy(&mut bounded, &mut io::sink()).map(drop));
        // Past the limit the whole archive is refused, and not each of its members in turn.
        expansion.check()?;
        reader.record_error(member, read);
        Ok(())
    };
    let mut rescue = BufReader::new(file.try_clone()?);
    let Ok(mut archive) = zip::ZipArchive::new(BufReader::new(file)) else {
        // The index is at the end, so a cut archive has none. Its members may still be read from the front.
        io::Seek::rewind(&mut rescue)?;
        while let Ok(Some(mut member)) = zip::read::read_zipfile_from_stream(&mut rescue) {
            let name = String::from_utf8_lossy(member.name_raw()).into_owned();
            if member.is_file() && reader.wants(&spot.member(&name)) {
                read_member(&name, &mut member)?;
            }
        }
        return Err(io::ErrorKind::UnexpectedEof.into());
    };
    for index in 0..archive.len() {
        let (name, is_file) = archive.by_index_raw(index).map(|member| {
            (
                String::from_utf8_lossy(member.name_raw()).into_owned(),
                member.is_file(),
            )
        })?;
        if reader.wants(&spot.member(&name)) && is_file {
            match archive.by_index(index) {
                Ok(mut member) => {
                    match Expansion::of(member.compressed_size(), member.size()).check() {
                        Ok(()) => read_member(&name, &mut member)?,
                        refusal => reader.record_error(spot.member(&name), refusal),
                    }
                }
                Err(error) => reader.record_error(
                    spot.member(&name),
                    Err(io::Error::other(format!(
                        "it is encrypted, or packed in an unsupported way ({error})"
                    ))),
                ),
            }
        }
    }
    Ok(())
}
