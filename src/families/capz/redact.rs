//! What is cut down as it is read. Container arguments may hold credentials.

use crate::compare::pattern::Pattern;
use crate::model::{Json, Mark, Path};
use serde_json::Value;

pub fn is_controller(deployment: &Value) -> bool {
    let images = deployment.words("spec.template.spec.containers", "image");
    images
        .iter()
        .any(|image| image.contains("cluster-api-azure-controller"))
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
