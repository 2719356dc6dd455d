//! Reads an earlier JSON report as a baseline. It asks for no more than identifies a finding, so that the reports of
//! every release keep working.

use crate::audit::{Baseline, Fingerprint};
use crate::model::{Json, Severity};
use serde::Deserialize;
use serde_json::Value;

/// Of the JSON report. Every later release must read every earlier version.
pub const SCHEMA_VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Earlier {
    schema_version: u64,
    findings: Vec<Known>,
    #[serde(default)]
    accepted: Vec<Known>,
    #[serde(default)]
    clusters: Vec<Value>,
}

#[derive(Deserialize)]
struct Known {
    rule: String,
    severity: Severity,
    object: Value,
    differences: Value,
    /// Only a finding that an annotation accepted has one.
    reason: Option<String>,
}

/// Its findings, and those that it had from its own baseline.
pub fn parse(text: &str) -> Result<Baseline, String> {
    let earlier: Earlier = serde_json::from_str(text).map_err(|error| {
        format!(
            "it is not a JSON report of kubectl drift (line {})",
            error.line()
        )
    })?;
    if earlier.schema_version > SCHEMA_VERSION {
        return Err(format!(
            "it has schemaVersion {}, which needs a newer kubectl-drift",
            earlier.schema_version
        ));
    }
    let is_of_one_dump = matches!(&earlier.clusters[..], [only] if only["source"] != "live");
    let mut baseline = Baseline::new();
    for Known {
        rule,
        severity,
        object,
        differences,
        ..
    } in earlier
        .findings
        .into_iter()
        .chain(earlier.accepted)
        .filter(|known| known.reason.is_none())
    {
        let group = object
            .text("apiVersion")
            .rsplit_once('/')
            .map_or("", |(group, _)| group);
        let fingerprint = Fingerprint {
            rule,
            object: [
                object.text("cluster"),
                group,
                object.text("kind"),
                object.text("namespace"),
                object.text("name"),
            ]
            .map(str::to_owned),
            paths: differences
                .words("", "path")
                .into_iter()
                .map(str::to_owned)
                .collect(),
        };
        baseline.extend(is_of_one_dump.then(|| (fingerprint.in_any_cluster(), severity)));
        baseline.insert(fingerprint, severity);
    }
    Ok(baseline)
}
