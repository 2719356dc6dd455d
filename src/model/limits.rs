//! The bounds on input. Each refusal has the word "limit" and names the one it met.

pub const LAYERS: usize = 8;
pub const EXPANSION: u64 = 500;
pub const EXPANSION_GRACE: u64 = 256 << 20;
pub const NESTING: usize = 128;
pub const ALIAS_NODES: usize = 1_000_000;
pub const OBJECT_BYTES: usize = 256 << 20;

pub const TOO_MANY_LAYERS: &str =
    "past the limit of 8 layers of archives and compression inside one another";
pub const TOO_MUCH_EXPANSION: &str =
    "past the expansion limit: one layer unpacks to over 500 times its size";
pub const TOO_DEEP: &str = "past the nesting limit of 128 levels";
pub const TOO_MANY_ALIASES: &str = "past the limit of 1,000,000 nodes copied by YAML aliases";
pub const TOO_LARGE: &str = "past the size limit of 256 MiB for one object";
