//! The schema of one place, with all that is below it.

use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The type of a place.
#[derive(Clone, Debug, Default)]
pub enum Shape {
    /// It has a type that the outline does not give. Nulls in it are dropped.
    #[default]
    Undescribed,
    /// It is stored as it is written.
    Any,
    Text,
    Int,
    Number,
    Flag,
    IntOrText,
    Object {
        keys: BTreeMap<String, Schema>,
        is_open: bool,
    },
    List(Box<Schema>),
    Map(Box<Schema>),
}

/// How a server-side apply merges a container.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Merging {
    /// A map key by key, and a list whole.
    #[default]
    Usual,
    Atomic,
    Set,
    Keys(Vec<String>),
}

/// Inclusive bounds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

/// A key that is there exactly if a sibling has a value.
#[derive(Clone, Debug)]
pub struct Union {
    pub key: String,
    pub value: String,
}

/// One line of an [`Outline`](crate::model::Outline).
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub shape: Shape,
    pub is_required: bool,
    pub is_immutable: bool,
    pub default: Option<Value>,
    pub when: Option<Union>,
    pub merging: Merging,
    /// A client-side apply merges the list by its keys too.
    pub is_strategic: bool,
    pub size: Bounds,
    pub choices: Vec<String>,
    pub range: Bounds,
    pub length: Bounds,
    pub pattern: Option<regex::Regex>,
}

static UNDESCRIBED: LazyLock<Schema> = LazyLock::new(Schema::default);
static ANY: LazyLock<Schema> = LazyLock::new(|| Schema::of(Shape::Any));

impl Schema {
    pub fn of(shape: Shape) -> Schema {
        Schema {
            shape,
            ..Schema::default()
        }
    }

    /// The schema of a key's value.
    pub fn key(&self, key: &str) -> &Schema {
        match &self.shape {
            Shape::Object { keys, .. } => keys.get(key).unwrap_or(&UNDESCRIBED),
            _ => self.item(),
        }
    }

    /// The schema of each entry.
    pub fn item(&self) -> &Schema {
        match &self.shape {
            Shape::List(item) | Shape::Map(item) => item,
            Shape::Any => &ANY,
            _ => &UNDESCRIBED,
        }
    }

    /// The keys that it declares.
    pub fn keys(&self) -> impl Iterator<Item = (&String, &Schema)> {
        let keys = match &self.shape {
            Shape::Object { keys, .. } => Some(keys),
            _ => None,
        };
        keys.into_iter().flatten()
    }

    pub fn knows(&self, key: &str) -> bool {
        match &self.shape {
            Shape::Object { keys, is_open } => *is_open || keys.contains_key(key),
            _ => true,
        }
    }

    /// Whether its keys are the fields of a struct, and not the entries of a map.
    pub fn is_struct(&self) -> bool {
        matches!(self.shape, Shape::Object { .. } | Shape::Undescribed)
    }

    /// What tells a list's item from the others, unless the list is one value.
    pub fn identity(&self, item: &Value) -> Option<Value> {
        match &self.merging {
            Merging::Set => Some(item.clone()),
            Merging::Keys(keys) => {
                let value = |key: &String| {
                    let default = self.item().key(key).default.as_ref();
                    item.get(key).or(default).cloned().unwrap_or_default()
                };
                Some(keys.iter().map(|key| (key.clone(), value(key))).collect())
            }
            Merging::Usual | Merging::Atomic => None,
        }
    }

    /// The item of an earlier list that stands for `item`, which is at `index`. Null if none does.
    pub fn counterpart<'v>(&self, earlier: &'v Value, index: usize, item: &Value) -> &'v Value {
        let Some(identity) = self.identity(item) else {
            return &earlier[index];
        };
        let mut items = earlier.as_array().into_iter().flatten();
        let found = items.find(|other| self.identity(other).as_ref() == Some(&identity));
        found.unwrap_or(&Value::Null)
    }
}

impl Bounds {
    pub fn holds(self, number: f64) -> bool {
        self.least.is_none_or(|least| number >= least as f64)
            && self.most.is_none_or(|most| number <= most as f64)
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.least, self.most) {
            (Some(least), Some(most)) => write!(f, "from {least} to {most}"),
            (Some(least), None) => write!(f, "at least {least}"),
            (None, Some(most)) => write!(f, "at most {most}"),
            (None, None) => f.write_str("any"),
        }
    }
}
