//! A document that is finished.

use super::mark::{Mark, Marking};
use super::node::Node;
use super::packer::Packer;
use crate::model::path::Path;
use serde_json::Value;

/// A whole document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed(Box<[u8]>);

impl Packed {
    /// A mark whose parent is not in the value is dropped. A withheld place that has a value was
    /// only cut down.
    pub fn new(value: &Value, mut marks: Vec<Mark>) -> Packed {
        marks.sort_by(|a, b| {
            (&a.path, a.marking != Marking::Masked).cmp(&(&b.path, b.marking != Marking::Masked))
        });
        let mut packer = Packer::default();
        packer.marked(Some(value), &marks, 0);
        Packed::of(packer.root())
    }

    pub fn of(node: Node) -> Packed {
        Packed(node.0.into())
    }

    pub fn root(&self) -> Node<'_> {
        Node(&self.0)
    }

    /// Every text that is a value lies whole in these, so they can be searched.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Mark {
    pub fn withheld(path: Path, value: &Value) -> Mark {
        let mut packer = Packer::default();
        packer.value(value);
        Mark {
            path,
            marking: Marking::Withheld(Some(packer.root().digest())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_document_and_its_marks_come_back() {
        let value =
            json!({"b": [1, -2.5, null, {"x": "***"}], "d": "é\n".repeat(200), "e": {}, "f": true});
        let marks = vec![
            Mark::withheld("a".into(), &json!(1)),
            Mark::masked("b[3].x"),
            Mark::masked("c"),
            Mark::cut("e".into()),
            Mark::withheld("e.y".into(), &json!(2)),
            Mark::withheld("z".into(), &json!(3)),
        ];
        let packed = Packed::new(&value, marks.clone());
        assert_eq!(packed.root().to_value(), Some(value));
        assert_eq!(packed.root().marks(), marks);
    }

    #[test]
    fn a_mark_goes_with_its_parent() {
        let packed = Packed::new(&json!({"a": 1}), vec![Mark::masked("b.c")]);
        assert_eq!(packed.root().marks(), []);
    }

    #[test]
    fn keys_may_come_in_any_order_and_the_last_counts() {
        let long = "k".repeat(300);
        let mut packer = Packer::default();
        let map = packer.open_map();
        for (key, text) in [("b", "1"), (&long, "2"), ("a", "3"), ("b", "4")] {
            packer.key(key);
            packer.text(text);
        }
        packer.close(map);
        let tree = json!({"a": "3", "b": "4", long: "2"});
        assert_eq!(Packed::of(packer.root()), Packed::new(&tree, Vec::new()));
    }

    #[test]
    fn more_keys_than_have_numbers_come_back() {
        let value: Value = (0..20_000).map(|n| (format!("key-{n}"), n)).collect();
        let packed = Packed::new(&value, Vec::new());
        assert_eq!(packed, Packed::new(&value, Vec::new()));
        assert_eq!(packed.root().to_value(), Some(value));
    }
}
