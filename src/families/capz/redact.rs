//! What is cut down as it is read. Container arguments may hold credentials, and Azure's errors
//! may quote what a VM's extension printed.

use super::azure_errors;
use crate::compare::pattern::Pattern;
use crate::model::{Json, Mark, Path, mask};
use serde_json::Value;

pub const CONTROLLER_IMAGE: &str = "cluster-api-azure-controller";

pub fn is_controller(deployment: &Value) -> bool {
    let images = deployment.words("spec.template.spec.containers", "image");
    images.iter().any(|image| image.contains(CONTROLLER_IMAGE))
}

pub fn keep_feature_gates(deployment: &mut Value, marks: &mut Vec<Mark>) -> Option<Path> {
    for path in Pattern::parse("spec.template.spec.containers[*].args").paths(deployment) {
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
            marks.push(Mark::cut(path));
        }
    }
    None
}

/// Of each message in a pool's status, only the errors that rules look for are left.
pub fn keep_error_codes(pool: &mut Value, marks: &mut Vec<Mark>) -> Option<Path> {
    let is_manifest = !pool.has("metadata.uid");
    let mut paths = Pattern::parse("status.conditions[*].message").paths(pool);
    paths.push("status.failureMessage".into());
    for path in paths {
        let Some(message) = path.read(pool).as_str() else {
            continue;
        };
        let codes = azure_errors::all().filter(|code| message.contains(code));
        let mut kept = codes.collect::<Vec<_>>().join(", ");
        if kept.is_empty() && mask::holds_mask(message, is_manifest) {
            kept.push_str(mask::STAND_IN);
        }
        if kept != message {
            path.set(pool, kept);
            marks.push(Mark::cut(path));
        }
    }
    None
}
