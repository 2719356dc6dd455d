//! Takes one file apart, layer by layer, within one budget.

use super::archive::{self, Members};
use super::bounded::Packed;
use super::compression;
use super::leaf::{self, Leaf};
use super::reader::Reader;
use crate::model::limits::{self, Limit};
use crate::source::budget::Budget;
use crate::source::content::Content;
use crate::source::error::ReadError;
use crate::source::etcd;
use crate::source::input_path::InputPath;
use crate::source::layout::no_manifest;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

/// Enough to see every signature: tar's is at 257.
const HEAD: u64 = 512;
const ZIP: &[u8] = b"PK\x03\x04";

/// `is_named` if it is an argument itself, and not met in a directory.
pub fn read_file(reader: &Reader, path: InputPath, on_disk: &Path, is_named: bool) {
    let mut file = match File::open(on_disk) {
        Ok(file) => file,
        Err(error) => return reader.keep_unopened(path, &error.into()),
    };
    let unpacking = Unpacking::of(reader, on_disk);
    let mut read = || {
        let metadata = file.metadata()?;
        let head = head(&mut file)?;
        let layer = Layer {
            is_named,
            is_plain_file: metadata.is_file(),
            ..Layer::default()
        };
        if metadata.is_file() && needs_seeking(&head) {
            file.rewind()?;
            reader.progress.inc(metadata.len());
            unpacking.budget.earn(metadata.len());
            return unpacking.read_seekable(&path, &head, &file, layer);
        }
        let mut stream = reader.progress.wrap_read(head.as_slice().chain(&file));
        unpacking.peel(&path, &mut Packed(&mut stream, &unpacking.budget), layer)
    };
    if let Err(error) = read() {
        unpacking.record(&path, &error);
    }
}

/// Standard input, which `on_disk` leads to.
pub fn read_stream(reader: &Reader, path: InputPath, stream: &mut dyn Read, on_disk: &Path) {
    let unpacking = Unpacking::of(reader, on_disk);
    let layer = Layer {
        is_named: true,
        ..Layer::default()
    };
    if let Err(error) = unpacking.peel(&path, &mut Packed(stream, &unpacking.budget), layer) {
        unpacking.record(&path, &error);
    }
}

struct Unpacking<'u> {
    reader: &'u Reader<'u>,
    on_disk: &'u Path,
    budget: Budget,
}

/// What is known of a stream before it is read.
#[derive(Clone, Copy, Default)]
struct Layer {
    /// How many lie around it.
    depth: usize,
    is_named: bool,
    is_plain_file: bool,
    /// It came out of compression, so its name no longer tells its format.
    is_unpacked: bool,
}

impl<'u> Unpacking<'u> {
    fn of(reader: &'u Reader, on_disk: &'u Path) -> Unpacking<'u> {
        Unpacking {
            reader,
            on_disk,
            budget: Budget::new(),
        }
    }

    fn keep(&self, path: &InputPath, content: Content) {
        if content.holds_objects {
            self.reader.protect(self.on_disk);
        }
        self.reader.keep(path.clone(), content);
    }

    fn record(&self, path: &InputPath, error: &ReadError) {
        self.reader.protect(self.on_disk);
        self.keep(path, Content::broken(&path.shown, error));
    }

    fn peel(&self, path: &InputPath, stream: &mut dyn Read, layer: Layer) -> Result<(), ReadError> {
        let head = head(stream)?;
        let mut stream = head.as_slice().chain(stream);
        let mut format = compression::by_bytes(&head);
        if format.is_none() && !layer.is_unpacked {
            format = compression::by_name(path.name(), &head);
        }
        if (format.is_some() || is_tar(&head) || head.starts_with(ZIP))
            && layer.depth >= limits::LAYERS
        {
            return Err(Limit::Layers.into());
        }
        if is_tar(&head) {
            return archive::read_tar(&self.inside(layer), path, &mut stream);
        }
        if let Some(format) = format {
            let inner = Layer {
                depth: layer.depth + 1,
                is_plain_file: false,
                is_unpacked: true,
                ..layer
            };
            let read = |unpacked: &mut dyn Read| self.peel(path, unpacked, inner);
            return compression::unpack(format, &mut stream, &self.budget, read);
        }
        if needs_seeking(&head) {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut stream, &mut file)?;
            file.rewind()?;
            return self.read_seekable(path, &head, &file, layer);
        }
        let leaf = Leaf {
            path,
            head: &head,
            is_named: layer.is_named,
            is_unpacked: layer.is_unpacked,
            plain_file: layer.is_plain_file.then_some(self.on_disk),
            filter: self.reader.filter,
            budget: &self.budget,
        };
        let (content, read) = leaf::read(&leaf, &mut stream);
        self.keep(path, content);
        read
    }

    fn read_seekable(
        &self,
        path: &InputPath,
        head: &[u8],
        file: &File,
        layer: Layer,
    ) -> Result<(), ReadError> {
        if head.starts_with(ZIP) {
            return archive::read_zip(&self.inside(layer), path, file);
        }
        let filter = self.reader.filter;
        let content = Content {
            bytes: file.metadata()?.len(),
            store: Some(etcd::read_snapshot(file, filter.wanted(), filter.extras())),
            holds_objects: true,
            ..Content::default()
        };
        self.keep(path, content);
        Ok(())
    }

    fn inside(&self, archive: Layer) -> Inside<'_> {
        Inside {
            unpacking: self,
            depth: archive.depth + 1,
        }
    }
}

/// The members of one archive.
struct Inside<'i> {
    unpacking: &'i Unpacking<'i>,
    depth: usize,
}

impl Members for Inside<'_> {
    fn budget(&self) -> &Budget {
        &self.unpacking.budget
    }

    fn wants(&self, member: &InputPath) -> bool {
        self.unpacking.reader.wants(member, self.unpacking.on_disk)
    }

    fn is_leaf(&self, member: &InputPath, bytes: &[u8]) -> bool {
        let format = compression::by_bytes(bytes).or(compression::by_name(member.name(), bytes));
        format.is_none() && !is_tar(bytes) && !bytes.starts_with(ZIP)
    }

    fn read(&self, member: &InputPath, stream: &mut dyn Read) -> Result<(), ReadError> {
        let layer = Layer {
            depth: self.depth,
            ..Layer::default()
        };
        self.unpacking.peel(member, stream, layer)
    }

    fn fail(&self, member: &InputPath, error: &ReadError) {
        if matches!(error, ReadError::Limit(Limit::Expansion | Limit::Pieces)) {
            self.budget().pardon();
        }
        if !no_manifest::is_certain(&member.steps()) {
            self.unpacking.record(member, error);
        }
    }
}

fn head(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD as usize);
    stream.take(HEAD).read_to_end(&mut head)?;
    Ok(head)
}

fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar")
}

fn needs_seeking(head: &[u8]) -> bool {
    head.starts_with(ZIP) || etcd::is_snapshot(head)
}
