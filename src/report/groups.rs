//! Findings that say the same thing, merged, for the formats that people read.

use super::words::grouped;
use crate::families::{self, RuleInfo};
use crate::model::printable::one_line;
use crate::model::{Finding, Object, Path};
use serde_json::Value;

/// Findings of one rule that say the same.
pub struct Group<'f> {
    /// Never empty.
    pub findings: Vec<&'f Finding>,
}

/// Keeps the order of first appearance.
pub fn merged<'f, K: std::hash::Hash + Eq>(
    findings: impl Iterator<Item = &'f Finding>,
    key: impl Fn(&'f Finding) -> K,
) -> Vec<Group<'f>> {
    let groups = grouped(findings, |finding| key(finding)).into_iter();
    groups.map(|findings| Group { findings }).collect()
}

pub fn by_cause<'f>(findings: impl Iterator<Item = &'f Finding>) -> Vec<Group<'f>> {
    merged(findings, |finding| {
        (advice_of(finding), &finding.consequence)
    })
}

/// As [`by_cause`], but what happens to each object may differ.
pub fn by_advice<'f>(findings: impl Iterator<Item = &'f Finding>) -> Vec<Group<'f>> {
    merged(findings, advice_of)
}

fn advice_of(finding: &Finding) -> impl std::hash::Hash + Eq + use<'_> {
    let fixes = finding.fixes.iter();
    let fixes = fixes.map(|fix| (fix.strategy, [fix.is_disruptive(), fix.opt_in]));
    let words = [
        finding.rule,
        finding.severity.name(),
        &finding.summary,
        &finding.remedy,
    ];
    (words, Vec::from_iter(fixes))
}

impl<'f> Group<'f> {
    pub fn first(&self) -> &'f Finding {
        self.findings[0]
    }

    pub fn rule(&self) -> Option<&'static RuleInfo> {
        families::find_rule(self.first().rule)
    }

    pub fn sides(&self) -> [&'static str; 2] {
        self.rule()
            .map_or(["expected", "actual"], |rule| rule.sides)
    }

    pub fn by_cluster(&self) -> Vec<Group<'f>> {
        merged(self.findings.iter().copied(), |finding| {
            &finding.object.cluster
        })
    }
}

/// A path, less the prefix that every field of a provider spec has.
pub fn field(path: &Path) -> String {
    let text = path.to_string();
    text.split_once("providerSpec.value.")
        .map_or(text.clone(), |(_, field)| field.to_owned())
}

pub fn shown(value: &Value) -> String {
    match value {
        Value::Null => "(absent)".into(),
        Value::String(text) if text.is_empty() || text.trim() != text => value.to_string(),
        Value::String(text) => text.clone(),
        other => one_line(other),
    }
}

/// The object, and where it was read.
pub fn located(object: &Object) -> String {
    object.origin.place().map_or_else(
        || object.title(),
        |place| format!("{} ({place})", object.title()),
    )
}
