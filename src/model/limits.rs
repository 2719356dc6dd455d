//! The bounds on input. Each refusal has the word "limit" and names the one it met.

pub const LAYERS: usize = 8;
pub const EXPANSION: u64 = 500;
pub const EXPANSION_GRACE: u64 = 256 << 20;
pub const REPLY_BYTES: usize = 256 << 20;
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
    #[error("past the nesting limit of 128 levels")]
    Nesting,
    #[error("past the size limit of 256 MiB for one reply")]
    ReplySize,
    #[error("past the limit of 1,000,000 nodes copied by YAML aliases in one file")]
    Aliases,
    #[error("past the size limit of 256 MiB for one object")]
    ObjectSize,
}
