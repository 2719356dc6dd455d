//! Reads a stream that has no more layers: as text, or as the bytes that a layout wants.

use crate::model::Origin;
use crate::model::limits::{self, Limit};
use crate::source::budget::Budget;
use crate::source::content::Content;
use crate::source::error::ReadError;
use crate::source::etcd::incremental;
use crate::source::input_path::InputPath;
use crate::source::layout::{self, Handling, kustomization, no_manifest};
use crate::source::text::{self, Filter};
use std::io::Read;
use std::path::Path;

/// So much of a page of prose, of code or of a Kustomization is looked at.
const LONGEST_PAGE: u64 = 8 << 20;
const ARCHIVE_ENDINGS: [&str; 9] = ["tar", "tgz", "gz", "xz", "zst", "bz2", "zip", "7z", "rar"];
const UNREAD_ARCHIVES: [(&str, &[u8]); 2] =
    [("7z", b"7z\xbc\xaf\x27\x1c"), ("rar", b"Rar!\x1a\x07")];

/// A file that is neither packed nor an archive.
pub struct Leaf<'l> {
    pub path: &'l InputPath,
    /// Its first bytes, which the stream still has.
    pub head: &'l [u8],
    /// It is an argument, or what one unpacks to.
    pub is_named: bool,
    pub is_unpacked: bool,
    pub plain_file: Option<&'l Path>,
    pub filter: &'l Filter,
    pub budget: &'l Budget,
}

/// What was whole comes back even if the stream fails.
type Outcome = (Content, Result<(), ReadError>);

pub fn read(leaf: &Leaf, stream: &mut dyn Read) -> Outcome {
    let signed = UNREAD_ARCHIVES
        .iter()
        .find(|(_, start)| leaf.head.starts_with(start));
    if let Some((format, _)) = signed {
        return refuse_archive(leaf, ReadError::UnsupportedArchive(format));
    }
    let (mut content, read) = match layout::handling(&leaf.path.steps()) {
        Handling::Raw => return read_raw(stream),
        _ if incremental::is_one(leaf.head) => return read_raw(stream),
        _ if is_binary(leaf.head) => (Content::default(), Ok(())),
        Handling::Implied(api_version, kind) => read_text(leaf, stream, Some((api_version, kind))),
        Handling::Text if is_page(leaf) => read_page(leaf, stream),
        Handling::Text => read_text(leaf, stream, None),
    };
    let is_called_packed =
        leaf.is_named && !leaf.is_unpacked && leaf.path.has_ending(&ARCHIVE_ENDINGS);
    if is_called_packed && !content.holds_objects && read.is_ok() {
        return (Content::default(), Err(ReadError::NoArchive));
    }
    if no_manifest::is_never_edited(leaf.path.name()) {
        content.forbid_edits();
    }
    (content, read)
}

fn refuse_archive(leaf: &Leaf, error: ReadError) -> Outcome {
    let mut content = Content::default();
    if leaf.is_named {
        return (content, Err(error));
    }
    content.notes.push(format!("{}: {error}", leaf.path.shown));
    (content, Ok(()))
}

/// Text may have NULs between its letters, but no run of them, and not among other control bytes.
fn is_binary(head: &[u8]) -> bool {
    let head = &head[..head.len().min(32)];
    let has_control = head.iter().any(|byte| (1..9).contains(byte));
    head.windows(4).any(|run| run == [0; 4])
        || (head.contains(&0) && has_control && !head.starts_with(b"\xff\xfe"))
}

fn read_raw(stream: &mut dyn Read) -> Outcome {
    let mut raw = Vec::new();
    let read = match stream
        .take(limits::OBJECT_BYTES as u64)
        .read_to_end(&mut raw)
    {
        Ok(limits::OBJECT_BYTES) => Err(Limit::ObjectSize.into()),
        read => read.map(drop).map_err(ReadError::from),
    };
    let content = Content {
        bytes: raw.len() as u64,
        raw: read.is_ok().then_some(raw),
        holds_objects: true,
        ..Content::default()
    };
    (content, read)
}

/// Whether its text is needed as a whole, and not only for its objects.
fn is_page(leaf: &Leaf) -> bool {
    let name = leaf.path.name();
    kustomization::is_called_so(name) || (!leaf.is_named && no_manifest::is_never_edited(name))
}

fn read_page(leaf: &Leaf, stream: &mut dyn Read) -> Outcome {
    let mut page = Vec::new();
    if let Err(error) = stream.take(LONGEST_PAGE).read_to_end(&mut page) {
        return (Content::default(), Err(error.into()));
    }
    let (mut content, read) = if no_manifest::is_certain(&leaf.path.steps()) {
        (Content::default(), Ok(()))
    } else {
        read_text(leaf, &mut page.as_slice().chain(stream), None)
    };
    if kustomization::is_called_so(leaf.path.name()) {
        content.raw = Some(page);
    } else {
        content.mentions_subject = no_manifest::mentions_subject(&page);
    }
    (content, read)
}

fn read_text(
    leaf: &Leaf,
    stream: &mut dyn Read,
    implied: Option<(&'static str, &'static str)>,
) -> Outcome {
    let request = text::Request {
        filter: leaf.filter,
        origin: Origin {
            file: Some(leaf.path.shown.as_str().into()),
            editable: leaf.plain_file.map(Into::into),
            ..Origin::default()
        },
        implied,
        is_named: leaf.is_named,
    };
    text::read_within(leaf.budget, stream, &request)
}
