//! `-k`: has the user's own kubectl render a Kustomization.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

const PROGRAMS: [&str; 2] = ["kubectl", "oc"];
const LONGEST_COMPLAINT: usize = 400;

/// Why a Kustomization was not rendered.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("-k needs kubectl or oc on PATH. Or render it yourself, and give the output with -f")]
    NoProgram,
    #[error("{program} could not be started: {cause}")]
    NotStarted {
        program: &'static str,
        cause: io::Error,
    },
    #[error("`{program} kustomize` failed: {complaint}. Run it yourself to see more")]
    Failed {
        program: &'static str,
        complaint: String,
    },
}

/// The YAML that `kubectl kustomize` prints for the folder.
pub fn render(folder: &Path) -> Result<Vec<u8>, RenderError> {
    // So that it is not taken for a flag.
    let folder = if folder.as_os_str().as_encoded_bytes().starts_with(b"-") {
        &Path::new(".").join(folder)
    } else {
        folder
    };
    for program in PROGRAMS {
        let mut command = Command::new(program);
        command.arg("kustomize").arg(folder).stdin(Stdio::null());
        match command.output() {
            Ok(output) if output.status.success() => return Ok(output.stdout),
            Ok(output) => {
                let complaint = complaint(&String::from_utf8_lossy(&output.stderr));
                return Err(RenderError::Failed { program, complaint });
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => return Err(RenderError::NotStarted { program, cause }),
        }
    }
    Err(RenderError::NoProgram)
}

/// Kustomize quotes the objects and patches that it cannot use, and they may be Secrets. So its
/// message ends where such a quotation could start.
fn complaint(stderr: &str) -> String {
    let mut lines = stderr.lines().filter(|line| !line.starts_with('#'));
    let line = lines.next().unwrap_or("it gave no reason");
    let line = line.strip_prefix("error: ").unwrap_or(line);
    let mut words = line.split(['"', '{', '[', '`']).next().unwrap_or_default();
    // These come before a key or a value of the file.
    for lead in ["yaml:", "json:", "literal", "env file"] {
        if let Some(at) = words.find(lead) {
            words = &words[..at + lead.len()];
        }
    }
    let words = words.trim_end_matches([' ', ':', '=']);
    words.chars().take(LONGEST_COMPLAINT).collect()
}
