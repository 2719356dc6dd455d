//! Why a file could not be read to its end.

use crate::model::limits::Limit;
use std::io;

/// Its text follows the file's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("no such file or directory")]
    NotFound,
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("the link leads to no file")]
    BrokenLink,
    #[error("the file is cut: it ends too early. What came before is judged")]
    Cut,
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error("it is encrypted, or packed in an unsupported way ({0})")]
    UnsupportedMember(String),
    #[error("it is a {0} archive, which is not read. Unpack it, and give the folder")]
    UnsupportedArchive(&'static str),
    #[error(
        "it is called like an archive, but is none and holds no object. It may be a login page, \
         a Git LFS pointer or a download that failed: get it again"
    )]
    NoArchive,
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        let error = match error.downcast::<ReadError>() {
            Ok(own) => return own,
            Err(error) => error,
        };
        match error.kind() {
            io::ErrorKind::NotFound => ReadError::NotFound,
            io::ErrorKind::UnexpectedEof => ReadError::Cut,
            _ if error.raw_os_error().is_some() => ReadError::Unreadable(error.to_string()),
            _ => ReadError::Damaged(error.to_string()),
        }
    }
}

/// So that it can pass through a decoder, and come out as it went in.
impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> io::Error {
        io::Error::other(error)
    }
}
