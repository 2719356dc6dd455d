//! A read-only walk over one bucket of a bbolt file. Only pages that the tree reaches are read: free pages keep
//! deleted objects. Every length in the file is checked against the file before it is used.

use crate::model::limits::{self, Limit};
use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom};

const MAGIC: [u8; 4] = [0xed, 0xda, 0x0c, 0xed];
const HEADER: usize = 16;
const ELEMENT: usize = 16;
const BRANCH: u64 = 1;
const LEAF: u64 = 2;

/// Its text completes "the snapshot is …".
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("damaged: a page is corrupt")]
    Corrupt,
    #[error("cut or damaged: it has no valid meta page")]
    NoMeta,
    #[error("cut: it is shorter than its own page count says")]
    Cut,
    #[error("damaged: it does not match its SHA-256")]
    Checksum,
    #[error("a bbolt file, but not etcd's: it has no keys")]
    NoKeys,
    #[error("unreadable: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// Takes a key and its value.
pub type Visit<'v> = dyn FnMut(&[u8], &[u8]) -> Result<(), Damage> + 'v;

pub fn is_snapshot(head: &[u8]) -> bool {
    head.get(16..20) == Some(&MAGIC)
}

fn number(bytes: &[u8], at: usize, width: usize) -> Result<u64, Damage> {
    let bytes = bytes.get(at..at + width).ok_or(Damage::Corrupt)?;
    Ok(bytes
        .iter()
        .rev()
        .fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

struct Meta {
    page_size: u64,
    root: u64,
    pages: u64,
    transaction: u64,
}

fn meta(file: &mut (impl Read + Seek), offset: u64) -> Option<Meta> {
    let mut page = [0; 80];
    file.seek(SeekFrom::Start(offset))
        .and_then(|_| file.read_exact(&mut page))
        .ok()?;
    let field = |at, width| number(&page, at, width).ok();
    let checksum = page[16..72]
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3)
        });
    let meta = Meta {
        page_size: field(24, 4)?,
        root: field(32, 8)?,
        pages: field(56, 8)?,
        transaction: field(64, 8)?,
    };
    (is_snapshot(&page)
        && field(20, 4)? == 2
        && field(72, 8)? == checksum
        && (512..=1 << 20).contains(&meta.page_size))
    .then_some(meta)
}

struct Tree<F> {
    file: F,
    meta: Meta,
    seen: HashSet<u64>,
}

/// Visits the bucket's keys and values in order.
pub fn walk(mut file: impl Read + Seek, bucket: &[u8], visit: &mut Visit) -> Result<(), Damage> {
    let first = meta(&mut file, 0);
    let second = meta(
        &mut file,
        first.as_ref().map_or(4096, |meta| meta.page_size),
    );
    let meta = first
        .into_iter()
        .chain(second)
        .max_by_key(|meta| meta.transaction)
        .ok_or(Damage::NoMeta)?;
    let length = file.seek(SeekFrom::End(0))?;
    if meta
        .pages
        .checked_mul(meta.page_size)
        .is_none_or(|needed| length < needed)
    {
        return Err(Damage::Cut);
    }
    verify_trailer(&mut file, length)?;
    let mut tree = Tree {
        file,
        meta,
        seen: HashSet::new(),
    };
    let mut header = None;
    let root = tree.page(tree.meta.root)?;
    tree.descend(root, &mut |key, value| {
        if header.is_none() && key == bucket {
            header = Some(value.to_vec());
        }
        Ok(())
    })?;
    let header = header.ok_or(Damage::NoKeys)?;
    let top = match number(&header, 0, 8)? {
        0 => header.get(16..).ok_or(Damage::Corrupt)?.to_vec(),
        page => tree.page(page)?,
    };
    tree.descend(top, visit)
}

/// `etcdctl snapshot save` appends the file's SHA-256.
fn verify_trailer(file: &mut (impl Read + Seek), length: u64) -> Result<(), Damage> {
    if length % 512 != 32 {
        return Ok(());
    }
    let mut digest = aws_lc_rs::digest::Context::new(&aws_lc_rs::digest::SHA256);
    let (mut buffer, mut left) = (vec![0; 256 << 10], length - 32);
    file.rewind()?;
    while left > 0 {
        let chunk = &mut buffer[..left.min(256 << 10) as usize];
        file.read_exact(chunk)?;
        digest.update(chunk);
        left -= chunk.len() as u64;
    }
    file.read_exact(&mut buffer[..32])?;
    if digest.finish().as_ref() == &buffer[..32] {
        Ok(())
    } else {
        Err(Damage::Checksum)
    }
}

impl<F: Read + Seek> Tree<F> {
    /// A page with its overflow. Each may be read once, which ends any cycle and bounds the work by the file's size.
    fn page(&mut self, id: u64) -> Result<Vec<u8>, Damage> {
        let size = self.meta.page_size;
        let mut page = vec![0; size as usize];
        if id >= self.meta.pages {
            return Err(Damage::Corrupt);
        }
        self.file
            .seek(SeekFrom::Start(id * size))
            .and_then(|_| self.file.read_exact(&mut page))?;
        let overflow = number(&page, 12, 4)?;
        if number(&page, 0, 8)? != id
            || overflow >= self.meta.pages - id
            || !(id..=id + overflow).all(|id| self.seen.insert(id))
        {
            return Err(Damage::Corrupt);
        }
        if overflow * size > limits::OBJECT_BYTES as u64 {
            return Err(Limit::ObjectSize.into());
        }
        (&mut self.file)
            .take(overflow * size)
            .read_to_end(&mut page)?;
        Ok(page)
    }

    fn descend(&mut self, mut page: Vec<u8>, visit: &mut Visit) -> Result<(), Damage> {
        let mut waiting: Vec<u64> = Vec::new();
        loop {
            let elements =
                (0..number(&page, 10, 2)? as usize).map(|index| HEADER + index * ELEMENT);
            match number(&page, 8, 2)? {
                BRANCH => {
                    for at in elements.rev() {
                        waiting.push(number(&page, at + 8, 8)?);
                    }
                }
                LEAF => {
                    for at in elements {
                        let [position, key, value] = [4, 8, 12].map(|field| {
                            number(&page, at + field, 4).map(|length| length as usize)
                        });
                        let rest = page.get(at + position?..).ok_or(Damage::Corrupt)?;
                        let (key, rest) = rest.split_at_checked(key?).ok_or(Damage::Corrupt)?;
                        visit(key, rest.get(..value?).ok_or(Damage::Corrupt)?)?;
                    }
                }
                _ => return Err(Damage::Corrupt),
            }
            match waiting.pop() {
                Some(id) => page = self.page(id)?,
                None => return Ok(()),
            }
        }
    }
}
