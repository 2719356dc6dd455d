//! Peels compression and archives off a stream, by their bytes. Nothing is written to disk under a
//! name from the input.

mod archive;
mod bounded;
mod compression;
mod layers;
mod leaf;
mod reader;

pub use layers::{read_file, read_stream};
pub use reader::Reader;
