//! Kubernetes label selectors.

use crate::model::{Known, View, known};

crate::fields! {
    /// A `LabelSelector`.
    pub mod label_selector {
        LABELS: Part = "matchLabels";
        LABEL_VALUES: Text = "matchLabels[*]";
        EXPRESSIONS: Part = "matchExpressions[*]" => expression;
    }

    mod expression {
        KEY: Text = "key";
        OPERATOR: Text = "operator";
        VALUES: Text = "values[*]";
    }
}

/// Whether the selector picks an object with the labels of `labelled`. An absent or empty selector
/// picks everything.
pub fn matches(selector: Option<View>, labelled: View) -> Known<bool> {
    matches_labels(selector, |key| labelled.label(key))
}

/// The same, for labels that lie somewhere else than in an object's metadata.
pub fn matches_labels<'l>(
    selector: Option<View>,
    label: impl Fn(&str) -> Known<Option<&'l str>>,
) -> Known<bool> {
    let Some(selector) = selector else {
        return Ok(true);
    };
    let mut answers = Vec::new();
    match selector.entries::<crate::model::Text>(label_selector::LABELS) {
        Ok(wanted) => answers.extend(wanted.into_iter().map(|(key, value)| match label(key)? {
            Some(found) => Ok(found == value?.unwrap_or_default()),
            None => Ok(false),
        })),
        Err(missing) => answers.push(Err(missing)),
    }
    for entry in selector.each_known(label_selector::EXPRESSIONS) {
        answers.push(entry.and_then(|entry| holds(entry, &label)));
    }
    known::all(answers)
}

fn holds<'l>(entry: View, label: impl Fn(&str) -> Known<Option<&'l str>>) -> Known<bool> {
    let found = label(entry.get(expression::KEY)?.unwrap_or_default())?;
    let is_listed = || found.map_or(Ok(false), |found| entry.includes(expression::VALUES, found));
    match entry.get(expression::OPERATOR)? {
        Some("In") => is_listed(),
        Some("NotIn") => Ok(!is_listed()?),
        Some("Exists") => Ok(found.is_some()),
        Some("DoesNotExist") => Ok(found.is_none()),
        _ => Ok(false),
    }
}
