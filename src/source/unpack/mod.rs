//! Peels compression and archives off a stream, by their bytes. Nothing is written to disk under a name from the input.

mod archive;
mod bounded;
mod compression;

use super::content::{Content, File, InputPath};
use super::etcd;
use super::layout::{self, Handling, Roots};
use super::text::{self, Filter};
use crate::model::{Origin, limits};
use indicatif::ProgressBar;
use std::io::{self, Read, Seek};
use std::sync::{Mutex, PoisonError};

/// Enough to see every signature: tar's is at 257.
const HEAD: u64 = 512;
const ZIP: &[u8] = b"PK\x03\x04";

#[derive(Default)]
pub struct Found {
    pub files: Vec<File>,
    pub roots: Roots,
}

pub struct Reader<'r> {
    pub filter: &'r Filter,
    pub progress: &'r ProgressBar,
    found: Mutex<Found>,
}

/// What is known of a stream before it is read.
#[derive(Clone, Default)]
struct Container {
    layers: usize,
    /// The plain file that it is.
    path: Option<std::sync::Arc<std::path::Path>>,
    /// It was named on the command line.
    explicit: bool,
    unpacked: bool,
}

impl<'r> Reader<'r> {
    pub fn new(filter: &'r Filter, progress: &'r ProgressBar) -> Self {
        Reader {
            filter,
            progress,
            found: Mutex::default(),
        }
    }

    pub fn finish(self) -> Found {
        let mut found = self
            .found
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        found.files.sort_by(|a, b| a.spot.cmp(&b.spot));
        found
    }

    /// Whether to read a path in a tree. Even one that is skipped may mark a dump.
    pub fn wants(&self, spot: &InputPath) -> bool {
        let steps = spot.steps();
        self.found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .roots
            .notice(spot, &steps);
        !layout::skips(&steps, self.filter)
    }

    pub fn keep(&self, spot: InputPath, content: Content) {
        self.found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .files
            .push(File { spot, content });
    }

    pub fn read_file(&self, spot: InputPath, path: &std::path::Path, explicit: bool) {
        let read = std::fs::File::open(path).and_then(|mut file| {
            let is_plain = file.metadata()?.is_file();
            let from = Container {
                path: is_plain.then(|| path.into()),
                explicit,
                ..Container::default()
            };
            let head = head(&mut file)?;
            if is_plain && needs_seeking(&head) {
                file.rewind()?;
                self.progress.inc(file.metadata()?.len());
                return self.read_seekable(&spot, &head, file, from.layers);
            }
            self.progress.inc(head.len() as u64);
            self.peel(
                &spot,
                &mut head.as_slice().chain(self.progress.wrap_read(file)),
                from,
            )
        });
        self.record_error(spot, read);
    }

    pub fn read_stream(&self, spot: InputPath, stream: &mut dyn Read) {
        let read = self.peel(
            &spot,
            stream,
            Container {
                explicit: true,
                ..Container::default()
            },
        );
        self.record_error(spot, read);
    }

    fn record_error(&self, spot: InputPath, read: io::Result<()>) {
        let Err(error) = read else { return };
        let message = match error.kind() {
            io::ErrorKind::NotFound => "no such file or directory".to_owned(),
            io::ErrorKind::PermissionDenied => format!("cannot be read: {error}"),
            io::ErrorKind::UnexpectedEof => {
                "the file is cut: it ends too early. What came before is judged".to_owned()
            }
            _ if error.to_string().contains("limit") => error.to_string(),
            _ => format!("the file is damaged: {error}"),
        };
        let content = Content::broken(&spot.shown, message);
        self.keep(spot, content);
    }

    fn peel(&self, spot: &InputPath, stream: &mut dyn Read, from: Container) -> io::Result<()> {
        let head = head(stream)?;
        let mut stream = head.as_slice().chain(stream);
        let by_name = compression::by_name(spot.name()).filter(|_| !from.unpacked);
        let format = compression::by_bytes(&head).or(by_name);
        let is_tar = head.get(257..262) == Some(b"ustar");
        if (format.is_some() || is_tar || head.starts_with(ZIP)) && from.layers >= limits::LAYERS {
            return Err(io::Error::other(limits::Limit::Layers.to_string()));
        }
        if let Some(format) = format.filter(|_| !is_tar) {
            let inner = Container {
                layers: from.layers + 1,
                path: None,
                unpacked: true,
                ..from
            };
            compression::unpack(format, &mut stream, |unpacked| {
                self.peel(spot, unpacked, inner)
            })
        } else if is_tar {
            archive::read_tar(self, spot, &mut stream, from.layers + 1)
        } else if needs_seeking(&head) {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut stream, &mut file)?;
            file.rewind()?;
            self.read_seekable(spot, &head, file, from.layers)
        } else {
            self.read_leaf(spot, &mut stream, from)
        }
    }

    fn read_seekable(
        &self,
        spot: &InputPath,
        head: &[u8],
        file: std::fs::File,
        layers: usize,
    ) -> io::Result<()> {
        if head.starts_with(ZIP) {
            return archive::read_zip(self, spot, file, layers + 1);
        }
        let bytes = file.metadata()?.len();
        let mut store = etcd::read_snapshot(file, self.filter.wanted())?;
        store.extras = self.filter.extras().clone();
        self.keep(
            spot.clone(),
            Content {
                store: Some(store),
                bytes,
                ..Content::default()
            },
        );
        Ok(())
    }

    fn read_leaf(
        &self,
        spot: &InputPath,
        stream: &mut dyn Read,
        from: Container,
    ) -> io::Result<()> {
        let handling = layout::handling(&spot.steps());
        if handling == Handling::Raw {
            let mut raw = Vec::new();
            if stream
                .take(limits::OBJECT_BYTES as u64)
                .read_to_end(&mut raw)?
                == limits::OBJECT_BYTES
            {
                return Err(io::Error::other(limits::Limit::ObjectSize.to_string()));
            }
            self.keep(
                spot.clone(),
                Content {
                    bytes: raw.len() as u64,
                    raw: Some(raw),
                    ..Content::default()
                },
            );
            return Ok(());
        }
        let start = head(stream)?;
        if is_binary(&start) {
            self.keep(spot.clone(), Content::default());
            return Ok(());
        }
        let stream = &mut start.as_slice().chain(stream);
        let origin = Origin {
            file: Some(spot.shown.as_str().into()),
            editable: from.path,
            ..Origin::default()
        };
        let implied = if let Handling::Implied(api_version, kind) = handling {
            Some((api_version, kind))
        } else {
            None
        };
        let (content, read) = text::read(
            stream,
            &text::Request {
                filter: self.filter,
                origin,
                implied,
                explicit: from.explicit,
            },
        );
        self.keep(spot.clone(), content);
        read
    }
}

fn head(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD as usize);
    stream.take(HEAD).read_to_end(&mut head)?;
    Ok(head)
}

fn needs_seeking(head: &[u8]) -> bool {
    head.starts_with(ZIP) || etcd::is_snapshot(head)
}

fn is_binary(head: &[u8]) -> bool {
    let head = &head[..head.len().min(32)];
    head.windows(4).any(|run| run == [0; 4])
        || (head.contains(&0) && head.iter().any(|byte| (1..9).contains(byte)))
}
