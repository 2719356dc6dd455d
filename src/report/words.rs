//! English for lists and sentences, and the grouping that leads up to them.

use crate::model::printable::some_of;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

/// "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>, last_joint: &str) -> String {
    let items: Vec<_> = items.into_iter().collect();
    let words: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {last_joint} {last}", rest.join(", "))
        }
        _ => words.concat(),
    }
}

/// Of the name of a kind.
pub fn plural(noun: &str) -> String {
    if let Some(stem) = noun.strip_suffix('y') {
        return format!("{stem}ies");
    }
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{noun}{ending}")
}

/// A title or a summary, to stand inside a sentence. A name keeps its capital.
pub fn as_clause(sentence: &str) -> String {
    const COMMON: [&str; 9] = ["A", "An", "The", "This", "Two", "One", "Only", "Some", "No"];
    match sentence.split_once(' ') {
        Some((first, rest)) if COMMON.contains(&first) => {
            format!("{} {rest}", first.to_lowercase())
        }
        _ => sentence.to_owned(),
    }
}

/// Each once, in the order of first appearance. For a handful.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// The items that have the same key, in the order of first appearance. No group is empty.
pub fn grouped<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut positions = HashMap::new();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}

/// "RULE on a, b and 3 more" for each rule, from pairs of a rule and an object's title.
pub fn by_rule<'r>(found: impl Iterator<Item = (&'r str, String)>, most: usize) -> Vec<String> {
    let mut titles: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (rule, title) in found {
        titles.entry(rule).or_default().push(title);
    }
    let line = |(rule, titles)| format!("{rule} on {}", some_of::<String>(titles, most));
    titles.into_iter().map(line).collect()
}

/// The last line of a list that is cut short.
pub fn and_more(left_out: usize) -> String {
    format!("and {left_out} more (-o json lists them)")
}
