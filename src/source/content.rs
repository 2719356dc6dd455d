//! What one file turned out to hold.

use super::etcd::Store;
use crate::families::catalog;
use crate::model::{Kind, Kinds, Object, Problem};

#[derive(Default)]
pub struct Content {
    pub objects: Vec<Object>,
    pub azure: Vec<Object>,
    /// Kinds of which it holds a typed list, even an empty one.
    pub listed: Kinds,
    /// Kinds whose objects came as the items of a list.
    pub in_lists: Kinds,
    pub problems: Vec<Problem>,
    /// Kinds of which damage may have hidden some objects.
    pub damaged: Kinds,
    pub notes: Vec<String>,
    /// The bytes, where a layout reads the file itself.
    pub raw: Option<Vec<u8>>,
    pub store: Option<Store>,
    pub is_json: bool,
    pub bytes: u64,
}

impl Content {
    /// Records a problem. If it names no kinds, it may hide anything.
    pub fn damage(&mut self, problem: Problem) {
        if problem.kinds.is_empty() {
            self.damaged.extend(catalog::kinds());
        }
        self.damaged.extend(&problem.kinds);
        self.problems.push(problem);
    }

    pub fn broken(file: &str, message: impl Into<String>) -> Content {
        let mut content = Content::default();
        content.damage(Problem::in_file(file, None, message));
        content
    }

    pub fn absorb(&mut self, other: Content) {
        self.objects.extend(other.objects);
        self.azure.extend(other.azure);
        self.listed.extend(other.listed);
        self.in_lists.extend(other.in_lists);
        self.problems.extend(other.problems);
        self.damaged.extend(other.damaged);
        self.notes.extend(other.notes);
        self.bytes += other.bytes;
    }
}

/// Where a file lies: the path as given, then `/` in directories and `!` before each archive member.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InputPath {
    pub shown: String,
    /// Where the part below the argument starts. Only that part is evidence of a layout.
    pub start: usize,
}

impl InputPath {
    pub fn steps(&self) -> Vec<&str> {
        self.shown[self.start..].split(['/', '!']).collect()
    }

    pub fn name(&self) -> &str {
        self.shown[self.start..]
            .rsplit(['/', '!'])
            .next()
            .unwrap_or_default()
    }

    pub fn member(&self, name: &str) -> InputPath {
        let steps: Vec<&str> = name
            .split(['/', '\\'])
            .filter(|step| !matches!(*step, "" | "."))
            .collect();
        InputPath {
            shown: format!("{}!{}", self.shown, steps.join("/")),
            start: self.start,
        }
    }

    /// The folder that holds the first `depth` steps, with its final separator.
    pub fn folder(&self, depth: usize) -> &str {
        let length: usize = self
            .steps()
            .iter()
            .take(depth)
            .map(|step| step.len() + 1)
            .sum();
        &self.shown[..(self.start + length).min(self.shown.len())]
    }
}

pub struct File {
    pub spot: InputPath,
    pub content: Content,
}
