//! What one file turned out to hold.

use super::etcd::store::Store;
use super::input_path::InputPath;
use crate::families::catalog;
use crate::model::{Fragment, Kind, Kinds, Obj, Object, Problem};

/// One file may have thousands, and the first few say enough.
const MOST_PROBLEMS: usize = 20;

/// The objects of a file or of several, and all else that was learnt from them.
#[derive(Default)]
pub struct Content {
    /// Each already lies where it will stay, so that none is held twice. Nothing shares them yet.
    pub objects: Vec<Obj>,
    pub azure: Vec<Object>,
    pub fragments: Vec<Fragment>,
    pub refusals: Vec<RefusedRead>,
    /// What counts only if the file lies in no dump: wrapped objects, their pieces, and refusals.
    pub loose: Option<Box<Content>>,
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
    /// It holds a Kubernetes object, be it of a kind that nobody wants, or an Azure record.
    pub holds_objects: bool,
    /// It is prose or code, and a line of it has `kind` and the name of a subject.
    pub mentions_subject: bool,
    /// It was never opened, so it does not count as a file that was read.
    pub is_unopened: bool,
    pub bytes: u64,
}

/// A saved refusal of the API server.
pub struct RefusedRead {
    /// With none, the server did not say what it was asked for.
    pub kind: Option<Kind>,
    pub file: String,
    pub line: usize,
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

    pub fn broken(file: &str, message: impl ToString) -> Content {
        let mut content = Content::default();
        content.damage(Problem::in_file(file, None, message.to_string()));
        content
    }

    pub fn absorb(&mut self, other: Content) {
        self.objects.extend(other.objects);
        self.azure.extend(other.azure);
        self.fragments.extend(other.fragments);
        self.refusals.extend(other.refusals);
        if let Some(loose) = other.loose {
            self.loose_mut().absorb(*loose);
        }
        self.listed.extend(other.listed);
        self.in_lists.extend(other.in_lists);
        self.problems.extend(other.problems);
        self.damaged.extend(other.damaged);
        self.notes.extend(other.notes);
        self.bytes += other.bytes;
    }

    pub fn objects_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        self.objects.iter_mut().map(Obj::make_mut)
    }

    pub fn loose_mut(&mut self) -> &mut Content {
        self.loose.get_or_insert_default()
    }

    /// Lets what counts only outside a dump count.
    pub fn absorb_loose(&mut self) {
        if let Some(loose) = self.loose.take() {
            self.absorb(*loose);
        }
    }

    /// Whether it has nothing to judge, and nothing to complain of.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
            && self.azure.is_empty()
            && self.fragments.is_empty()
            && self.refusals.is_empty()
            && self.problems.is_empty()
            && self.loose.as_deref().is_none_or(Content::is_empty)
    }

    /// The kinds of which it has anything.
    pub fn kinds(&self) -> Kinds {
        let mut kinds = self.listed.clone();
        kinds.extend(self.objects.iter().map(|object| object.kind));
        kinds.extend(self.fragments.iter().map(|fragment| fragment.kind));
        kinds.extend(self.problems.iter().flat_map(|problem| &problem.kinds));
        kinds.extend(self.loose.iter().flat_map(|loose| loose.kinds()));
        kinds
    }

    pub fn forbid_edits(&mut self) {
        for object in self.objects_mut() {
            object.origin.editable = None;
        }
    }

    /// For the content of one file: lets one problem stand for all but the first few.
    pub fn shorten_problems(&mut self) {
        if let Some(loose) = &mut self.loose {
            loose.shorten_problems();
        }
        if self.problems.len() <= MOST_PROBLEMS + 1 {
            return;
        }
        let rest = self.problems.split_off(MOST_PROBLEMS);
        let mut kinds: Kinds = rest
            .iter()
            .flat_map(|problem| &problem.kinds)
            .copied()
            .collect();
        if rest.iter().any(|problem| problem.kinds.is_empty()) {
            kinds.clear();
        }
        let more = Problem {
            message: "more of the file is damaged or past a limit, from here on".into(),
            ..rest[0].clone()
        };
        self.problems.push(more.hiding(kinds));
    }
}

/// A file that was met, and what it held.
pub struct File {
    pub path: InputPath,
    pub content: Content,
}
