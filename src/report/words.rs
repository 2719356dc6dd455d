//! English for lists and sentences.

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
