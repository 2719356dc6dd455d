//! Kubernetes label selectors.

use crate::model::Json;
use serde_json::Value;

/// An absent or empty selector matches everything.
pub fn matches<'l>(selector: &Value, label: impl Fn(&str) -> Option<&'l str>) -> bool {
    let mut wanted = selector["matchLabels"].as_object().into_iter().flatten();
    wanted.all(|(key, value)| label(key).is_some_and(|found| found == value.spelt("")))
        && selector.items("matchExpressions").iter().all(|expression| {
            let found = label(expression.text("key"));
            let listed = found.is_some_and(|found| {
                expression
                    .items("values")
                    .iter()
                    .any(|value| value == found)
            });
            match expression.text("operator") {
                "In" => listed,
                "NotIn" => !listed,
                "Exists" => found.is_some(),
                "DoesNotExist" => found.is_none(),
                _ => false,
            }
        })
}

pub fn matches_map(selector: &Value, labels: &Value) -> bool {
    matches(selector, |key| labels[key].as_str())
}
