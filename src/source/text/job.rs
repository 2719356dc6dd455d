//! A fragment that is ready to be parsed, with what the text around it says of it.

use super::fragment::Fragment;
use crate::model::Json;
use serde_json::Value;
use std::sync::Arc;

/// The apiVersion and kind that a typed list gives to items that have none.
#[derive(Clone)]
pub struct ItemType {
    pub api_version: Arc<str>,
    pub kind: Arc<str>,
}

impl ItemType {
    pub fn new(api_version: &str, kind: &str) -> ItemType {
        ItemType {
            api_version: api_version.into(),
            kind: kind.into(),
        }
    }

    pub fn of_list(list: &Value) -> Option<ItemType> {
        match list.text("kind").strip_suffix("List")? {
            "" => None,
            kind => Some(ItemType::new(list.text("apiVersion"), kind)),
        }
    }

    pub fn fill_in(&self, item: &mut Value) {
        let Value::Object(fields) = item else { return };
        for (key, implied) in [("apiVersion", &self.api_version), ("kind", &self.kind)] {
            if fields.get(key).is_none_or(|own| own.word("").is_none()) {
                fields.insert(key.to_owned(), implied.as_ref().into());
            }
        }
    }
}

/// One piece of work for any core.
pub struct Job {
    pub fragment: Fragment,
    pub of_type: Option<ItemType>,
    /// It must be an object, since it is an item of a List that holds some of ours.
    pub is_in_our_list: bool,
}

impl Job {
    pub fn of(fragment: Fragment) -> Job {
        Job {
            fragment,
            of_type: None,
            is_in_our_list: false,
        }
    }
}
