//! What is cut down as it is read: of packed states, rules need only a part.

use crate::compare::pattern::Pattern;
use crate::model::{Json, Mark, Path, limits, mask};
use base64::prelude::*;
use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufReader, Read};

/// How the name of a provider extension's Deployment begins.
pub const EXTENSION_PREFIX: &str = "gardener-extension-provider-";

/// One of a shoot's whose label is masked may be, so that it stays as a reason for doubt.
pub fn is_persisted(secret: &Value) -> bool {
    let is_masked = |path| mask::holds_mask(secret.text(path), false);
    let may_be = is_masked("metadata.labels") || is_masked("metadata.labels.persist");
    secret.text("metadata.labels.persist") == "true"
        || (may_be && secret.text("metadata.namespace").starts_with("shoot-"))
}

pub fn is_main_etcd(etcd: &Value) -> bool {
    etcd.text("metadata.name") == "etcd-main"
}

pub fn is_provider_extension(deployment: &Value) -> bool {
    deployment
        .text("metadata.name")
        .starts_with(EXTENSION_PREFIX)
}

pub fn infrastructure(value: &mut Value, marks: &mut Vec<Mark>) -> Option<Path> {
    keep_subnet_range(&"status.state.terraformState".into(), value, marks);
    None
}

/// Returns the place of a machine state that is past the size limit.
pub fn shoot_state(value: &mut Value, marks: &mut Vec<Mark>) -> Option<Path> {
    for path in Pattern::parse("spec.extensions[*].state.terraformState").paths(value) {
        keep_subnet_range(&path, value, marks);
    }
    let mut too_large = None;
    for entry in Pattern::parse("spec.gardener[*]").paths(value) {
        // A secret may have keys that are called `immutable` and `state`.
        let (immutable, path) = (entry.join("data.immutable"), entry.join("data.state"));
        if !immutable.read(value).is_boolean() {
            withhold(immutable, value, marks);
        }
        if entry.read(value).text("type") != "machine-state" {
            withhold(path, value, marks);
            continue;
        }
        let packed = path.read(value).text("");
        if packed.is_empty() || mask::holds_mask(packed, true) {
            continue;
        }
        let names = machine_names(packed).unwrap_or_else(|TooLarge| {
            too_large = Some(path.clone());
            None
        });
        path.set(value, names.unwrap_or_else(|| "(does not decode)".into()));
        marks.push(Mark::cut(path));
    }
    too_large
}

/// Drops a value. A mask stays one, without the text around it.
fn withhold(path: Path, object: &mut Value, marks: &mut Vec<Mark>) {
    if mask::holds_mask(path.read(object).text(""), true) {
        path.set(object, mask::STAND_IN);
        marks.push(Mark::masked(path));
    } else if let Some(secret) = path.remove(object) {
        marks.push(Mark::withheld(path, &secret));
    }
}

/// Terraform's state may hold credentials. Only the old subnet's range is kept, where it was.
fn keep_subnet_range(path: &Path, object: &mut Value, marks: &mut Vec<Mark>) {
    let wrapped = path.read(object);
    if !wrapped.has("data") {
        return;
    }
    let (data, encoding) = (wrapped.spelt("data"), wrapped.spelt("encoding"));
    let is_masked = mask::holds_mask(&data, true) || mask::holds_mask(&encoding, true);
    let text = if encoding == "base64" {
        BASE64_STANDARD.decode(data).unwrap_or_default()
    } else {
        data.into_bytes()
    };
    let state: Value = serde_json::from_slice(&text).unwrap_or_default();
    if state.is_null() && is_masked {
        path.set(object, json!({"encoding": "none", "data": mask::STAND_IN}));
        marks.push(Mark::masked(path.key("data")));
        return;
    }
    let subnets = state.items("resources").iter().filter(|resource| {
        resource.text("type") == "azurerm_subnet" && resource.text("name") == "workers"
    });
    let reduced = subnets.map(|subnet| {
        let range = subnet.text("instances[0].attributes.address_prefixes[0]");
        json!({
            "type": "azurerm_subnet",
            "name": "workers",
            "instances": [{"attributes": {"address_prefixes": [range]}}],
        })
    });
    let data = json!({"resources": reduced.collect::<Value>()}).to_string();
    path.set(object, json!({"encoding": "none", "data": data}));
    marks.push(Mark::cut(path.key("data")));
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct MachineState {
    machine_deployments: Option<BTreeMap<String, Option<Deployment>>>,
}

#[derive(Deserialize, Serialize)]
struct Deployment {
    machines: Option<Vec<Machine>>,
}

#[derive(Deserialize, Serialize)]
struct Machine {
    metadata: Option<Name>,
}

#[derive(Deserialize, Serialize)]
struct Name {
    name: Option<String>,
}

struct TooLarge;

/// The machine state, unpacked and cut down to the machines' names. Nothing, if it does not decode.
fn machine_names(packed: &str) -> Result<Option<Value>, TooLarge> {
    let Ok(packed) = BASE64_STANDARD.decode(packed.split_whitespace().collect::<String>()) else {
        return Ok(None);
    };
    let unpacked = || MultiGzDecoder::new(packed.as_slice());
    // Measured first, so that one past the limit costs no memory.
    let limit = limits::OBJECT_BYTES as u64;
    let Ok(size) = std::io::copy(&mut unpacked().take(limit + 1), &mut std::io::sink()) else {
        return Ok(None);
    };
    if size > limit {
        return Err(TooLarge);
    }
    let state = serde_json::from_reader::<_, MachineState>(BufReader::new(unpacked()));
    Ok(state.ok().map(|state| json!(state)))
}
