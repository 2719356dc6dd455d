//! The fields of which rules need only a part. What cannot be dropped by its path is cut down here.

use crate::compare::place::Place;
use crate::model::{Json, Kind, Path, STATE_PLACES, limits};
use base64::prelude::*;
use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufReader, Read};

pub fn is_relevant(kind: Kind, value: &Value) -> bool {
    match kind {
        Kind::Secret => value.text("metadata.labels.persist") == "true",
        Kind::Deployment => {
            value
                .text("metadata.name")
                .starts_with("gardener-extension-provider-")
                || value
                    .words("spec.template.spec.containers", "image")
                    .iter()
                    .any(|image| image.contains("cluster-api-azure-controller"))
        }
        _ => true,
    }
}

/// Returns the place of a machine state that is past the size limit.
pub fn reduce(kind: Kind, value: &mut Value, stripped: &mut Vec<Path>) -> Option<Path> {
    if kind == Kind::Deployment {
        keep_feature_gates(value, stripped);
    }
    if matches!(kind, Kind::Infrastructure | Kind::ShootState) {
        let states: Vec<Path> = STATE_PLACES
            .iter()
            .flat_map(|place| Place::parse(&place.replace(".*", "[*]")).paths(value))
            .collect();
        states
            .iter()
            .for_each(|state| keep_subnet_range(&state.key("terraformState"), value, stripped));
    }
    let mut too_large = None;
    for index in (0..value.items("spec.gardener").len()).filter(|_| kind == Kind::ShootState) {
        let entry = Path::from("spec.gardener").index(index);
        let path = entry.join("data.state");
        if entry.read(value).text("type") != "machine-state" {
            // A secret may have a key that is called `state`.
            stripped.extend(path.remove(value).map(|_| path));
        } else if let Some(packed) = path
            .read(value)
            .word("")
            .filter(|packed| !crate::model::mask::holds_mask(packed, true))
        {
            let names = machine_names(packed);
            too_large = too_large.or(names.is_err().then(|| path.clone()));
            path.set(
                value,
                names
                    .ok()
                    .flatten()
                    .unwrap_or_else(|| "(does not decode)".into()),
            );
            stripped.push(path);
        }
    }
    too_large
}

fn keep_feature_gates(deployment: &mut Value, stripped: &mut Vec<Path>) {
    for path in Place::parse("spec.template.spec.containers[*].args").paths(deployment) {
        let args = path.read(deployment).words("", "");
        let split = args
            .windows(2)
            .filter(|pair| pair[0] == "--feature-gates")
            .map(|pair| pair.join("="));
        let gates: Vec<String> = args
            .iter()
            .filter(|arg| arg.starts_with("--feature-gates="))
            .map(|arg| (*arg).to_owned())
            .chain(split)
            .collect();
        if gates.len() != path.read(deployment).items("").len() {
            path.set(deployment, gates);
            stripped.push(path);
        }
    }
}

/// Terraform's state may hold credentials. Only the old subnet's range is kept, in the place it had.
fn keep_subnet_range(path: &Path, object: &mut Value, stripped: &mut Vec<Path>) {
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
    stripped.push(path.key("data"));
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
