//! Walks two trees side by side.

use super::matching::most_pairs;
use super::policy::{Policy, is_at, is_within};
use crate::compare::opaque;
use crate::compare::schema::Schema;
use crate::model::{Edit, Json, Path, Step, split_api_version};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};

/// Matching entries takes a comparison for each two of them. Longer lists differ whole.
const MOST_MATCHED: usize = 256;

/// What two states of an object differ in.
#[derive(Default)]
pub struct Changes {
    /// A path has the new index, or the old one for an entry that is gone.
    pub edits: Vec<Edit>,
    /// One side masks or leaves out a value that the other has.
    pub is_partial: bool,
}

/// The values may hold stand-ins of [`opaque`], which differ from nothing.
pub fn between_values(old: &Value, new: &Value, policy: &Policy, schema: &Schema) -> Changes {
    let mut walker = Walker::new(policy);
    walker.walk(&Path::default(), Held::of(old), Held::of(new), schema);
    walker.changes
}

/// One side's value at a place.
#[derive(Clone, Copy)]
struct Held<'v> {
    value: &'v Value,
    /// It is absent, and the schema's default stands for it.
    is_default: bool,
}

/// An entry of a list.
#[derive(Clone, Copy)]
struct Item<'v> {
    index: usize,
    value: &'v Value,
}

/// One list on both sides.
struct Lists<'l> {
    path: &'l Path,
    old: Held<'l>,
    new: Held<'l>,
    entry: &'l Schema,
}

struct Walker<'p> {
    policy: &'p Policy,
    changes: Changes,
}

impl<'v> Held<'v> {
    fn of(value: &'v Value) -> Held<'v> {
        Held {
            value,
            is_default: false,
        }
    }

    fn or_default(self, schema: &'v Schema) -> Held<'v> {
        match &schema.default {
            Some(value) if self.value.is_null() => Held {
                value,
                is_default: true,
            },
            _ => self,
        }
    }

    fn at(self, key: &str) -> Held<'v> {
        Held {
            value: &self.value[key],
            ..self
        }
    }

    fn items(self) -> Vec<Item<'v>> {
        let items = self.value.items("").iter().enumerate();
        items.map(|(index, value)| Item { index, value }).collect()
    }

    fn as_written(self) -> Value {
        if self.is_default {
            return Value::Null;
        }
        let mut value = self.value.clone();
        opaque::uncover(&mut value);
        value
    }
}

impl Item<'_> {
    fn has_hidden_name(&self) -> bool {
        opaque::is(self.value) || opaque::is(&self.value["name"])
    }

    fn name(&self) -> Option<String> {
        let name = &self.value["name"];
        (name.is_string() || name.is_number()).then(|| name.spelt(""))
    }
}

/// The entries whose names are known, unless one has no name or two have the same.
fn by_name<'v>(items: &[Item<'v>]) -> Option<BTreeMap<String, Item<'v>>> {
    let mut named = BTreeMap::new();
    for item in items.iter().filter(|item| !item.has_hidden_name()) {
        if named.insert(item.name()?, *item).is_some() {
            return None;
        }
    }
    Some(named)
}

impl<'p> Walker<'p> {
    fn new(policy: &'p Policy) -> Walker<'p> {
        Walker {
            policy,
            changes: Changes::default(),
        }
    }

    fn walk<'v>(&mut self, path: &Path, old: Held<'v>, new: Held<'v>, schema: &'v Schema) {
        if opaque::is(old.value) || opaque::is(new.value) {
            let is_known = |value: &Value| !value.is_null() && !opaque::is(value);
            self.changes.is_partial |= is_known(old.value) || is_known(new.value);
            return;
        }
        let (old, new) = (old.or_default(schema), new.or_default(schema));
        if old.value == new.value {
            return;
        }
        if let Some(decoded) = &self.policy.decoded
            && is_at(path, &[decoded.at])
        {
            self.changes.is_partial |= opaque::lies_in(old.value) || opaque::lies_in(new.value);
            for mut edit in (decoded.edits)(old.value, new.value) {
                edit.path = path.join(&edit.path);
                self.changes.edits.push(edit);
            }
            return;
        }
        match (old.value, new.value) {
            (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
                self.maps(path, old, new, schema);
            }
            (Value::Array(_) | Value::Null, Value::Array(_) | Value::Null) => self.lists(&Lists {
                path,
                old,
                new,
                entry: schema.item(),
            }),
            (before, after) if self.mean_the_same(path, before, after) => {}
            _ => self.record(path, old, new),
        }
    }

    fn record(&mut self, path: &Path, old: Held, new: Held) {
        self.changes.edits.push(Edit {
            path: path.clone(),
            before: old.as_written(),
            after: new.as_written(),
            is_hidden: false,
        });
    }

    fn mean_the_same(&self, path: &Path, old: &Value, new: &Value) -> bool {
        match (old, new) {
            (Value::Null, Value::Bool(false)) | (Value::Bool(false), Value::Null) => true,
            (Value::Number(a), Value::Number(b)) => {
                (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64()
            }
            (Value::String(a), Value::String(b)) if names_an_api(path) => {
                split_api_version(a).0 == split_api_version(b).0
            }
            (Value::String(a), Value::String(b)) => {
                a.eq_ignore_ascii_case(b) && is_within(path, self.policy.any_case)
            }
            _ => false,
        }
    }

    fn maps<'v>(&mut self, path: &Path, old: Held<'v>, new: Held<'v>, schema: &'v Schema) {
        let earlier = self.changes.edits.len();
        let maps = [old.value, new.value]
            .into_iter()
            .filter_map(Value::as_object);
        for key in maps.flat_map(Map::keys).collect::<BTreeSet<_>>() {
            self.walk(&path.key(key), old.at(key), new.at(key), schema.key(key));
        }
        let came_or_went = old.value.is_null() || new.value.is_null();
        if came_or_went && self.changes.edits.len() == earlier && is_at(path, self.policy.requests)
        {
            self.record(path, old, new);
        }
    }

    fn lists(&mut self, lists: &Lists) {
        let (old, new) = (lists.old.items(), lists.new.items());
        if let (Some(old_names), Some(new_names)) = (by_name(&old), by_name(&new)) {
            return self.named(lists, &old_names, &new_names);
        }
        if old.len() != new.len() {
            return self.record(lists.path, lists.old, lists.new);
        }
        let mut items = old.iter().chain(&new);
        let may_be_named = items.any(|item| opaque::is(&item.value["name"]));
        if may_be_named || is_at(lists.path, self.policy.unordered) {
            return self.in_any_order(lists, old, new);
        }
        for (old, new) in old.into_iter().zip(new) {
            self.entries(lists, old, new);
        }
    }

    fn entries(&mut self, lists: &Lists, old: Item, new: Item) {
        let path = lists.path.index(new.index);
        self.walk(&path, Held::of(old.value), Held::of(new.value), lists.entry);
    }

    fn named(
        &mut self,
        lists: &Lists,
        old_names: &BTreeMap<String, Item>,
        new_names: &BTreeMap<String, Item>,
    ) {
        let partner = |item: &Item, others: &BTreeMap<String, Item>| {
            others.get(&item.name()?).map(|other| other.index)
        };
        let (old, new) = (lists.old.items(), lists.new.items());
        let mut came = Vec::new();
        for item in new {
            match partner(&item, old_names) {
                Some(index) => self.entries(lists, old[index], item),
                None => came.push(item),
            }
        }
        let mut gone = old;
        gone.retain(|item| partner(item, new_names).is_none());

        let is_unclear = gone.iter().chain(&came).any(Item::has_hidden_name);
        let may_be_respelt =
            gone.len() == came.len() && is_within(lists.path, self.policy.any_case);
        if is_unclear || may_be_respelt {
            return self.in_any_order(lists, gone, came);
        }
        let absent = Held::of(&Value::Null);
        for item in gone {
            self.record(&lists.path.index(item.index), Held::of(item.value), absent);
        }
        for item in came {
            self.record(&lists.path.index(item.index), absent, Held::of(item.value));
        }
    }

    fn in_any_order<'v>(&mut self, lists: &Lists, mut old: Vec<Item<'v>>, mut new: Vec<Item<'v>>) {
        if old.len() != new.len() {
            return self.record(lists.path, lists.old, lists.new);
        }
        let has_unknown = old
            .iter()
            .chain(&new)
            .any(|item| opaque::lies_in(item.value));
        if old.len() > MOST_MATCHED {
            for items in [&mut old, &mut new] {
                items.sort_by_cached_key(|item| item.value.to_string());
            }
            let mut pairs = old.iter().zip(&new);
            if !has_unknown && pairs.any(|(old, new)| old.value != new.value) {
                self.record(lists.path, lists.old, lists.new);
            }
            self.changes.is_partial |= has_unknown;
            return;
        }
        let partners = most_pairs(old.len(), |own, other| {
            let mut trial = Walker::new(self.policy);
            trial.entries(lists, old[own], new[other]);
            trial.changes.edits.is_empty()
        });
        // With an unknown value it is known that the lists differ, but not in which entry.
        if has_unknown && partners.contains(&None) {
            return self.record(lists.path, lists.old, lists.new);
        }
        let mut unmatched = (0..old.len()).filter(|own| !partners.contains(&Some(*own)));
        for (item, partner) in new.into_iter().zip(&partners) {
            if let Some(own) = partner.or_else(|| unmatched.next()) {
                self.entries(lists, old[own], item);
            }
        }
    }
}

fn names_an_api(path: &Path) -> bool {
    matches!(path.0.last(), Some(Step::Key(key)) if key == "apiVersion")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::schema;
    use serde_json::json;

    const POLICY: Policy = Policy {
        unordered: &["spec.zones"],
        requests: &["spec.spot"],
        ..Policy::PLAIN
    };

    fn paths(old: Value, new: Value) -> Vec<String> {
        let outline = "spec open\n  on flag default=true\n  size int default=1";
        let schema = schema::parse(Some(outline)).expect("the outline is sound");
        let (old, new) = (json!({"spec": old}), json!({"spec": new}));
        let edits = between_values(&old, &new, &POLICY, &schema).edits;
        edits.iter().map(|edit| edit.path.to_string()).collect()
    }

    fn mask() -> Value {
        opaque::masked("***".into())
    }

    #[test]
    fn absent_is_empty_unless_there_is_a_default_or_a_request() {
        let empty = json!({"a": null, "b": false, "c": [], "d": {"e": {}}, "on": true, "size": 1});
        assert_eq!(paths(json!({}), empty), [""; 0]);
        let set = json!({"on": false, "spot": {}, "n": 0, "t": ""});
        let wanted = ["spec.n", "spec.on", "spec.spot", "spec.t"];
        assert_eq!(paths(json!({}), set), wanted);
    }

    #[test]
    fn named_entries_pair_by_name_and_others_by_position() {
        let old = json!({"l": [{"name": "a"}, {"name": "b", "n": 1}, {"name": "c"}], "p": [1, 2]});
        let new = json!({"l": [{"name": "b", "n": 2}, {"name": "a"}], "p": [2, 1]});
        let wanted = ["spec.l[0].n", "spec.l[2]", "spec.p[0]", "spec.p[1]"];
        assert_eq!(paths(old, new), wanted);
        assert_eq!(paths(json!({"p": [1]}), json!({"p": [1, 2]})), ["spec.p"]);
    }

    #[test]
    fn order_means_nothing_where_the_policy_says_so() {
        let zones = |zones: Value| paths(json!({"zones": ["a", "b"]}), json!({"zones": zones}));
        assert_eq!(zones(json!(["b", "a"])), [""; 0]);
        assert_eq!(zones(json!(["c", "a"])), ["spec.zones[0]"]);
        assert_eq!(zones(json!([mask(), "a"])), [""; 0]);
        assert_eq!(zones(json!([mask(), "c"])), ["spec.zones"]);
    }

    #[test]
    fn an_entry_with_a_masked_name_is_neither_new_nor_gone() {
        let old = json!({"l": [{"name": "a", "n": 1}, {"name": "b", "n": 2}]});
        let new = json!({"l": [{"name": mask(), "n": 2}, {"name": "a", "n": 3}]});
        assert_eq!(paths(old, new), ["spec.l[1].n"]);
    }
}
