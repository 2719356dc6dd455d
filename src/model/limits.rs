//! The bounds on input. Each refusal has the word "limit" and names the one it met.

pub const LAYERS: usize = 8;
pub const EXPANSION: u64 = 500;
pub const EXPANSION_GRACE: u64 = 256 << 20;
pub const REPLY_BYTES: usize = 256 << 20;
/// Documents and lines, for each packed byte.
pub const PIECES: u64 = 8;
pub const PIECES_GRACE: u64 = 2_000_000;
pub const KINDLESS_ITEMS: usize = 500_000;
pub const NESTING: usize = 128;
pub const ALIAS_NODES: usize = 1_000_000;
pub const OBJECT_BYTES: usize = 256 << 20;

/// A bound that some input is past. Its text completes "the input is …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Limit {
    #[error("past the limit of 8 layers of archives and compression inside one another")]
    Layers,
    #[error("past the expansion limit: it unpacks to over 500 times its size")]
    Expansion,
    #[error(
        "past the expansion limit: it unpacks to over 2,000,000 documents and lines, and to over \
         8 for each of its bytes"
    )]
    Pieces,
    #[error("past the limit of 500,000 items with no kind of their own in one list")]
    KindlessItems,
    #[error("past the nesting limit of 128 levels")]
    Nesting,
    #[error("past the size limit of 256 MiB for one reply")]
    ReplySize,
    #[error("past the limit of 1,000,000 nodes copied by YAML aliases in one file")]
    Aliases,
    #[error("past the size limit of 256 MiB for one object")]
    ObjectSize,
    #[error("past the size limit of 256 MiB for one object, once its nodes are counted")]
    ObjectNodes,
}
