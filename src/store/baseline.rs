//! Reads an earlier JSON report. It asks for no more than identifies a finding, so that the reports
//! of every release keep working.

use crate::audit::{Earlier, EarlierFinding};
use crate::model::{Footprint, Identity, Json, Severity, split_api_version};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// Of the JSON report. Every later release must read every earlier version.
pub const SCHEMA_VERSION: u64 = 1;

/// Why a file is no earlier report.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("it is not a JSON report of kubectl drift (line {0})")]
    NoReport(usize),
    #[error(
        "it is not a JSON report of kubectl drift: a finding lacks its rule, severity or object"
    )]
    NoFinding,
    #[error("it has schemaVersion {0}, which needs a newer kubectl-drift")]
    TooNew(u64),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored<'t> {
    schema_version: u64,
    #[serde(borrow)]
    findings: Vec<&'t RawValue>,
    #[serde(borrow, default)]
    accepted: Vec<&'t RawValue>,
    #[serde(default)]
    clusters: Vec<Value>,
}

/// Its findings, and those that it had from its own baseline.
pub fn parse(text: &str) -> Result<Earlier, Unusable> {
    let stored: Stored =
        serde_json::from_str(text).map_err(|error| Unusable::NoReport(error.line()))?;
    if stored.schema_version > SCHEMA_VERSION {
        return Err(Unusable::TooNew(stored.schema_version));
    }
    let is_of_one_dump = matches!(&stored.clusters[..], [only] if only["source"] != "live");
    let lists = [(stored.findings, false), (stored.accepted, true)];
    let mut findings = Vec::new();
    for (list, was_accepted) in lists {
        for text in list {
            let entry: Value = serde_json::from_str(text.get()).map_err(|_| Unusable::NoFinding)?;
            // What an annotation accepted has a reason, and stands or falls with the annotation.
            if !(was_accepted && entry.has("reason")) {
                findings.push(finding(&entry, was_accepted).ok_or(Unusable::NoFinding)?);
            }
        }
    }
    Ok(Earlier::new(findings, is_of_one_dump))
}

fn finding(entry: &Value, was_accepted: bool) -> Option<EarlierFinding> {
    let object = entry.get("object")?;
    let (group, _) = split_api_version(object.text("apiVersion"));
    let values = entry.items("differences").iter().map(|difference| {
        let values = [difference["expected"].clone(), difference["actual"].clone()];
        (difference.spelt("path"), values)
    });
    let causes = entry.words("causes", "").into_iter().map(str::to_owned);
    Some(EarlierFinding {
        identity: Identity {
            rule: entry.word("rule")?.to_owned(),
            group: group.to_owned(),
            kind: object.spelt("kind"),
            namespace: object.spelt("namespace"),
            name: object.spelt("name"),
            cluster: object.spelt("cluster"),
        },
        uid: object.word("uid").map(str::to_owned),
        footprint: Footprint::new(
            Severity::deserialize(&entry["severity"]).ok()?,
            entry.has("causes").then(|| causes.collect()),
            values.collect(),
        ),
        was_accepted,
        shoot: entry.word("shoot").map(str::to_owned),
        text: entry.to_string().into(),
    })
}
