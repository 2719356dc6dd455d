//! A parsed document, and what its tree weighs.

use crate::model::packed::Packer;
use serde_json::Value;

/// About the bytes that each node of a tree takes, and that a map takes besides.
pub const NODE_WEIGHT: usize = 96;
pub const MAP_WEIGHT: usize = 640;

/// One document's value.
pub struct Parsed<V = Value> {
    pub value: V,
    /// The line of each item of the list that it is or holds, counted from the text's start.
    pub item_lines: Vec<usize>,
    /// About the bytes that building it took.
    pub weight: usize,
}

impl Parsed<Packer> {
    pub fn into_tree(self) -> Parsed {
        Parsed {
            value: self.value.root().to_value().unwrap_or_default(),
            item_lines: self.item_lines,
            weight: self.weight,
        }
    }
}

/// The tree of this YAML or JSON weighs no more, aliases aside.
pub fn heaviest(text: &[u8]) -> usize {
    let nodes = text
        .iter()
        .filter(|byte| matches!(byte, b':' | b',' | b'-' | b'[' | b'{'))
        .count();
    text.len() + nodes * (MAP_WEIGHT + 2 * NODE_WEIGHT)
}
