//! The documents of a change, read as `kubectl apply` reads them: all of each file, or not at all.

use super::input::Input;
use super::input_path::MANIFEST_ENDINGS;
use super::kustomize;
use super::text::defect::Defect;
use super::text::{decode, yaml};
use crate::model::{Json, Origin, Problem, limits};
use serde_json::Value;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// One document, or one item of a list, with its secrets.
pub struct Document {
    pub value: Value,
    pub origin: Origin,
}

/// All that was read, and all that could not be.
#[derive(Default)]
pub struct Manifests {
    pub documents: Vec<Document>,
    pub problems: Vec<Problem>,
    /// The files that were opened.
    pub files: Vec<PathBuf>,
}

pub fn read(inputs: &[Input]) -> Manifests {
    let mut manifests = Manifests::default();
    for input in inputs {
        let counts = (manifests.documents.len(), manifests.problems.len());
        let shown = input.path.display().to_string();
        if input.is_kustomization {
            manifests.add_rendered(&input.path, &shown);
        } else if input.path.is_dir() {
            manifests.add_directory(input);
        } else {
            manifests.add_file(&input.path);
        }
        if counts == (manifests.documents.len(), manifests.problems.len()) {
            let line = (!input.path.is_dir()).then_some(1);
            manifests.refuse(&shown, line, "the change holds no object");
        }
    }
    manifests
}

/// A whole file, or standard input, as text.
pub fn read_text(path: &Path) -> io::Result<String> {
    let stream: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        Box::new(std::fs::File::open(path)?)
    };
    let mut bytes = Vec::new();
    let most = limits::OBJECT_BYTES;
    stream.take(most as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > most {
        return Err(io::Error::other(limits::Limit::ObjectSize.to_string()));
    }
    decode::to_text(&bytes)
}

impl Manifests {
    fn refuse(&mut self, file: &str, line: Option<usize>, message: impl Into<String>) {
        self.problems.push(Problem::in_file(file, line, message));
    }

    fn add_rendered(&mut self, folder: &Path, shown: &str) {
        let rendered = match kustomize::render(folder) {
            Ok(rendered) => rendered,
            Err(error) => return self.refuse(shown, None, error.to_string()),
        };
        let (documents, problems) = (self.documents.len(), self.problems.len());
        self.add_text(shown, &String::from_utf8_lossy(&rendered));
        // The lines are those of a text that nobody sees.
        for document in &mut self.documents[documents..] {
            document.origin.line = None;
        }
        for problem in &mut self.problems[problems..] {
            problem.line = None;
        }
    }

    fn add_directory(&mut self, input: &Input) {
        let is_wanted = |entry: &walkdir::DirEntry| {
            let below = entry.path().strip_prefix(&input.path);
            let steps = below.into_iter().flatten().filter_map(|step| step.to_str());
            entry.file_name() != ".git" && !input.exclusions.cover(&Vec::from_iter(steps))
        };
        let entries = WalkDir::new(&input.path).min_depth(1).sort_by_file_name();
        for entry in entries.into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if is_manifest_file(entry.path()) => self.add_file(entry.path()),
                Ok(_) => {}
                Err(error) => {
                    let place = error.path().unwrap_or(&input.path).display().to_string();
                    self.refuse(&place, None, format!("cannot be read: {error}"));
                }
            }
        }
    }

    fn add_file(&mut self, path: &Path) {
        let shown = path.display().to_string();
        self.files.push(path.to_owned());
        match read_text(path) {
            Ok(text) => self.add_text(&shown, &text),
            Err(error) => self.refuse(&shown, None, format!("cannot be read: {error}")),
        }
    }

    fn add_text(&mut self, file: &str, text: &str) {
        for (line, text) in split(text) {
            let kinds = text.lines().filter(|line| line.starts_with("kind:"));
            if kinds.count() > 1 {
                let why = "several objects follow one another with no `---` between them";
                self.refuse(file, Some(line), why);
                continue;
            }
            if let Some(gap) = elision(text) {
                self.refuse(file, Some(line + gap), Defect::Elided.to_string());
                continue;
            }
            let head = text.lines().take_while(|line| is_blank(line)).count();
            match yaml::parse(text) {
                Ok(parsed) => {
                    let lines = parsed.item_lines.iter().map(|item| line + item);
                    self.add_value(file, line + head, parsed.value, &Vec::from_iter(lines));
                }
                Err(error) => self.refuse(file, Some(line + error.line), error.to_string()),
            }
        }
    }

    fn add_value(&mut self, file: &str, line: usize, mut value: Value, item_lines: &[usize]) {
        let list_of = value.text("kind").strip_suffix("List").map(str::to_owned);
        if let Some(kind) = list_of
            && let Some(items) = value.get_mut("items").map(Value::take)
        {
            let implied = [("apiVersion", value.text("apiVersion")), ("kind", &kind)];
            let items = items.as_array().into_iter().flatten().cloned();
            for (index, mut item) in items.enumerate() {
                if let Value::Object(fields) = &mut item
                    && !kind.is_empty()
                {
                    for (key, implied) in implied {
                        fields.entry(key).or_insert(implied.into());
                    }
                }
                let line = item_lines.get(index).copied().unwrap_or(line);
                self.add_value(file, line, item, &[]);
            }
        } else if !value.is_null() {
            let origin = Origin {
                file: Some(file.into()),
                line: Some(line),
                ..Origin::default()
            };
            self.documents.push(Document { value, origin });
        }
    }
}

/// A link that leads nowhere counts, so that it is reported.
fn is_manifest_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    MANIFEST_ENDINGS.iter().any(|known| extension == *known) && (path.is_file() || !path.exists())
}

fn is_blank(line: &str) -> bool {
    let line = line.strip_prefix("---").unwrap_or(line).trim_start();
    line.is_empty() || line.starts_with('#')
}

/// The line of a `...` that more of the document follows, where YAML would end it in silence.
fn elision(document: &str) -> Option<usize> {
    let mut lines = document.lines();
    let dots = lines
        .position(|line| line.split_whitespace().next() == Some("...") && line.starts_with('.'))?;
    lines.any(|line| !is_blank(line)).then_some(dots)
}

/// Each document, after the number of its first line.
fn split(text: &str) -> Vec<(usize, &str)> {
    let mut starts = json_starts(text).unwrap_or_else(|| yaml_starts(text));
    starts.push(text.len());
    let mut line = 1;
    let document = |ends: &[usize]| {
        let (first, document) = (line, &text[ends[0]..ends[1]]);
        line += document.matches('\n').count();
        (first, document)
    };
    let documents = starts.windows(2).map(document);
    documents
        .filter(|(_, document)| !document.lines().all(is_blank))
        .collect()
}

/// Nothing comes back unless the text is JSON values in a row.
fn json_starts(text: &str) -> Option<Vec<usize>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    let mut starts = vec![0];
    while let Some(value) = values.next() {
        value.ok()?;
        starts.push(values.byte_offset());
    }
    Some(starts)
}

fn yaml_starts(text: &str) -> Vec<usize> {
    let (mut starts, mut offset) = (vec![0], 0);
    for line in text.split_inclusive('\n') {
        let rest = line.strip_prefix("---");
        if rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace)) {
            starts.push(offset);
        }
        offset += line.len();
    }
    starts
}
