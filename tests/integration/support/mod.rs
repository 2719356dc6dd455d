//! Runs the binary in a clean environment, and reads what it prints.

pub mod mock;
pub mod pki;
#[cfg(unix)]
pub mod terminal;

use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_kubectl-drift");
/// Stands in the cases' secrets, plain and in base64.
pub const CANARIES: [&str; 2] = [
    "CANARY-7f3a-do-not-print",
    "Q0FOQVJZLTdmM2EtZG8tbm90LXByaW50",
];
pub const TEMPLATE: &str =
    "/spec/template/machines_v1beta1_machine_openshift_io/spec/providerSpec/value";

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn case(name: &str) -> PathBuf {
    repository("tests/cases").join(name)
}

pub fn example(name: &str) -> String {
    std::fs::read_to_string(repository("docs/example").join(name)).unwrap()
}

/// A folder of a test's own, in which its commands run.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(TempDir::new().unwrap())
    }

    /// With a copy of a case, whose files are under `input`.
    pub fn of(name: &str) -> Scratch {
        let scratch = Scratch::new();
        for file in files_under(&case(name)) {
            scratch.write(
                file.strip_prefix(case(name)).unwrap().to_str().unwrap(),
                std::fs::read(&file).unwrap(),
            );
        }
        scratch
    }

    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Scratch {
        let scratch = Scratch::new();
        scratch.write(name, bytes);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Puts a shell script on the PATH of this folder's commands.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) {
        // Written by another process: a file that this one has had open may be busy when a thread runs it.
        self.write("script", format!("#!/bin/sh\n{body}\n"));
        std::fs::create_dir_all(self.path("bin")).unwrap();
        self.program("install")
            .args(["-m", "755", "script", &format!("bin/{name}")])
            .run()
            .expect(0);
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn program(&self, program: &str) -> Command {
        let own = [
            self.path("bin"),
            Path::new(BINARY).parent().unwrap().to_owned(),
        ];
        let assets = std::env::var_os("KUBEBUILDER_ASSETS").map(PathBuf::from);
        let inherited = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths(
            own.into_iter()
                .chain(assets)
                .chain(std::env::split_paths(&inherited)),
        )
        .unwrap();
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", path)
            .env("HOME", self.0.path())
            .env("KUBECONFIG", self.path("kubeconfig"));
        command
            .envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)))
            .current_dir(self.0.path());
        command
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn drift(&self, arguments: &str) -> Done {
        self.command(arguments).run()
    }

    pub fn report(&self, arguments: &str) -> Value {
        self.drift(&format!("{arguments} -o json")).json()
    }
}

pub trait Run {
    fn feed(&mut self, input: &[u8]) -> Done;

    fn run(&mut self) -> Done {
        self.feed(b"")
    }
}

impl Run for Command {
    fn feed(&mut self, input: &[u8]) -> Done {
        let spawned = self
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = spawned
            .unwrap_or_else(|error| panic!("{:?} cannot be run: {error}", self.get_program()));
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Done {
            status: output.status.code().unwrap_or(-1),
            out,
            err,
        }
    }
}

pub struct Done {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Done {
    #[track_caller]
    pub fn expect(self, status: i32) -> Done {
        assert_eq!(self.status, status, "{}\n{}", self.out, self.err);
        self
    }

    /// Wherever the lines happen to wrap.
    #[track_caller]
    pub fn says(self, words: &str) -> Done {
        let said = format!("{} {}", self.out, self.err)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert!(
            said.contains(words),
            "nothing says {words:?}:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    /// The command that `fix` gives to reverse what it did.
    #[track_caller]
    pub fn way_back(&self) -> String {
        let mut lines = self.out.lines().map(str::trim);
        let command = lines.find(|line| line.starts_with("sh ") && line.contains("undo.sh"));
        command
            .unwrap_or_else(|| panic!("no way back:\n{}", self.out))
            .to_owned()
    }

    #[track_caller]
    pub fn keeps_secrets(self) -> Done {
        assert!(
            !CANARIES
                .iter()
                .any(|canary| self.out.contains(canary) || self.err.contains(canary)),
            "{}\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("no JSON:\n{}\n{}", self.out, self.err))
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn check<'r>(report: &'r Value, rule: &str) -> &'r Value {
    list(&report["checks"])
        .iter()
        .find(|check| check["rule"] == rule)
        .unwrap_or(&Value::Null)
}

pub fn finding<'r>(report: &'r Value, rule: &str) -> &'r Value {
    list(&report["findings"])
        .iter()
        .find(|finding| finding["rule"] == rule)
        .unwrap_or(&Value::Null)
}

/// The findings, less where their objects were read.
pub fn verdicts(report: &Value) -> Vec<Value> {
    let bare = |finding: &Value| {
        let patches = list(&finding["fixes"])
            .iter()
            .flat_map(|fix| list(&fix["patches"]))
            .map(|patch| &patch["patch"]);
        serde_json::json!([
            finding["rule"],
            finding["severity"],
            finding["object"]["name"],
            finding["differences"],
            patches.collect::<Vec<_>>()
        ])
    };
    list(&report["findings"]).iter().map(bare).collect()
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

/// The Kubernetes objects of the YAML and JSON files there, read by another parser than the product's.
pub fn objects_under(folder: &Path) -> Vec<Value> {
    let files = files_under(folder).into_iter().filter(|file| {
        file.extension()
            .is_some_and(|end| end == "yaml" || end == "yml" || end == "json")
    });
    let documents = files.flat_map(|file| {
        serde_saphyr::from_multiple::<Value>(&std::fs::read_to_string(file).unwrap()).unwrap()
    });
    let items = documents.flat_map(|document| {
        document["items"]
            .as_array()
            .cloned()
            .unwrap_or_else(|| vec![document])
    });
    items
        .filter(|object| object["apiVersion"].is_string())
        .collect()
}

pub fn as_list(objects: &[Value]) -> String {
    serde_json::to_string_pretty(
        &serde_json::json!({"apiVersion": "v1", "kind": "List", "items": objects}),
    )
    .unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn gunzip(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    std::io::copy(
        &mut flate2::read::MultiGzDecoder::new(std::fs::File::open(path).unwrap()),
        &mut bytes,
    )
    .unwrap();
    bytes
}

pub fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}
