//! What is cut down as it is read: of packed states, rules need only a part.

use crate::compare::pattern::Pattern;
use crate::model::{Json, Mark, Path, limits, mask};
use base64::prelude::*;
use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufReader, Read};

pub fn is_persisted(secret: &Value) -> bool {
    secret.text("metadata.labels.persist") == "true"
}

pub fn is_provider_extension(deployment: &Value) -> bool {
    deployment
        .text("metadata.name")
        .starts_with("gardener-extension-provider-")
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
        let path = entry.join("data.state");
        if entry.read(value).text("type") != "machine-state" {
            // A secret may have a key that is called `state`.
            marks.extend(
                path.remove(value)
                    .map(|secret| Mark::withheld(path, &secret)),
            );
            continue;
        }
        let packed = path.read(value).text("");
        if packed.is_empty() || mask::holds_mask(packed, true) {
            continue;
        }
        let names = machine_names(packed);
        if names.is_err() {
            too_large = Some(path.clone());
        }
        path.set(
            value,
            names
                .ok()
                .flatten()
                .unwrap_or_else(|| "(does not decode)".into()),
        );
        marks.push(Mark::cut(path));
    }
    too_large
}

/// Terraform's state may hold credentials. Only the old subnet's range is kept, in the place it had.
fn keep_subnet_range(path: &Path, object: &mut Value, marks: &mut Vec<Mark>) {
    let wrapped = path.read(object);
    if wrapped.is_null() {
        return;
    }
    let text = match wrapped.text("encoding") {
        "base64" => BASE64_STANDARD
            .decode(wrapped.text("data"))
            .unwrap_or_default(),
        _ => wrapped.text("data").into(),
    };
    let state: Value = serde_json::from_slice(&text).unwrap_or_default();
    let subnets = state.items("resources").iter().filter(|resource| {
        resource.text("type") == "azurerm_subnet" && resource.text("name") == "workers"
    });
    let reduced = subnets.map(|subnet| {
        let range = subnet.text("instances[0].attributes.address_prefixes[0]");
        json!({"type": "azurerm_subnet", "name": "workers", "instances": [{"attributes": {"address_prefixes": [range]}}]})
    });
    let data = json!({"resources": reduced.collect::<Value>()}).to_string();
    path.set(object, json!({"encoding": "none", "data": data}));
    marks.push(Mark::cut(path.key("data")));
}

#[derive(Deserialize, serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct MachineState {
    machine_deployments: Option<BTreeMap<String, Option<Deployment>>>,
}

#[derive(Deserialize, serde::Serialize)]
struct Deployment {
    machines: Option<Vec<Machine>>,
}

#[derive(Deserialize, serde::Serialize)]
struct Machine {
    metadata: Option<Name>,
}

#[derive(Deserialize, serde::Serialize)]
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
    match std::io::copy(
        &mut unpacked().take(limits::OBJECT_BYTES as u64 + 1),
        &mut std::io::sink(),
    ) {
        Ok(size) if size > limits::OBJECT_BYTES as u64 => Err(TooLarge),
        Ok(_) => Ok(
            serde_json::from_reader::<_, MachineState>(BufReader::new(unpacked()))
                .ok()
                .map(|state| json!(state)),
        ),
        Err(_) => Ok(None),
    }
}
