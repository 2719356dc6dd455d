//! Kubernetes label selectors.

use crate::model::{Keyed, Known, Missing, Text, View, known};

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

/// A selector that has been read once, to be asked about many objects.
#[derive(Clone)]
pub struct Selector<'w> {
    labels: Known<Vec<Keyed<'w, &'w str>>>,
    expressions: Vec<Known<View<'w>>>,
}

impl<'w> Selector<'w> {
    /// An absent or empty selector picks everything.
    pub fn of(selector: Option<View<'w>>) -> Selector<'w> {
        let labels = selector.map(|own| own.entries::<Text>(label_selector::LABELS));
        let expressions = selector.map(|own| own.each_known(label_selector::EXPRESSIONS));
        Selector {
            labels: labels.unwrap_or(Ok(Vec::new())),
            expressions: expressions.unwrap_or_default(),
        }
    }

    pub fn is_empty(&self) -> Known<bool> {
        let labels = self.labels.as_ref().map_err(Missing::clone)?;
        Ok(labels.is_empty() && self.expressions.is_empty())
    }

    /// Whether it picks an object with the labels of `labelled`.
    pub fn picks(&self, labelled: View) -> Known<bool> {
        self.picks_labels(labelled.labels())
    }

    /// The same, for labels that lie somewhere else than in an object's metadata.
    pub fn picks_labels<'l>(&self, label: impl Fn(&str) -> Known<Option<&'l str>>) -> Known<bool> {
        let doubt = self.labels.as_ref().err().cloned().map(Err);
        let labels = self
            .labels
            .iter()
            .flatten()
            .map(|(key, value)| match label(key)? {
                Some(found) => Ok(found == value.clone()?.unwrap_or_default()),
                None => Ok(false),
            });
        let expressions = self
            .expressions
            .iter()
            .map(|entry| holds(entry.clone()?, &label));
        known::all(doubt.into_iter().chain(labels).chain(expressions))
    }
}

/// [`Selector::picks`], for one question.
pub fn matches(selector: Option<View>, labelled: View) -> Known<bool> {
    Selector::of(selector).picks(labelled)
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
