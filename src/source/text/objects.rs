//! The objects in one fragment of text. Only documents, list items and array elements count: nothing quoted inside one.

use super::fragment::{Fragment, ParseError, Role};
use super::lists::CUT_LIST;
use super::{Request, filter};
use crate::families::catalog;
use crate::model::{Json, Kind, Object, Origin, Problem, limits};
use crate::source::azure;
use crate::source::content::Content;
use serde_json::Value;
use std::collections::BTreeMap;

/// The apiVersion and kind that a typed list gives to items that have none.
pub type ItemType = Option<(String, String)>;

pub struct Job {
    pub fragment: Fragment,
    pub of_type: ItemType,
}

pub enum Entry {
    Object {
        object: Box<Object>,
        in_list: bool,
    },
    Watched {
        object: Box<Object>,
        deleted: bool,
    },
    Azure(Box<Object>),
    Listed(Kind),
    Damage(Problem),
    /// A problem that hides no Kubernetes object.
    Problem(Problem),
}

pub fn list_type(list: &Value) -> ItemType {
    let kind = list
        .text("kind")
        .strip_suffix("List")
        .filter(|kind| !kind.is_empty())?;
    Some((list.text("apiVersion").to_owned(), kind.to_owned()))
}

pub fn entries(Job { fragment, of_type }: Job, request: &Request) -> Vec<Entry> {
    let in_list = matches!(fragment.role, Role::Item { .. });
    let mut finder = Finder {
        request,
        in_list,
        entries: Vec::new(),
    };
    let of_type = of_type.or(request
        .implied
        .map(|(api_version, kind)| (api_version.to_owned(), kind.to_owned())));
    let typed = of_type
        .as_ref()
        .and_then(|(api_version, kind)| catalog::identify(api_version, kind))
        .filter(|kind| request.filter.wanted().contains(kind));
    if fragment.too_large {
        return vec![Entry::Damage(request.problem(
            fragment.line,
            format!("a document is {}", limits::Limit::ObjectSize.to_string()),
        ))];
    }
    // A list's envelope names no kind, but may say that more pages exist.
    let is_paged = || memchr::memmem::find(&fragment.text, b"continue").is_some();
    if typed.is_none() && !request.filter.may_hold(&fragment.text) && !is_paged() && !fragment.cut {
        return Vec::new();
    }
    let parsed = if fragment.cut {
        Err(ParseError::new(
            0,
            "the text is cut: it ends inside this document",
        ))
    } else {
        fragment.parse()
    };
    match parsed {
        Ok(parsed) => {
            let lines: Vec<usize> = parsed
                .item_lines
                .iter()
                .map(|line| fragment.line + line)
                .collect();
            finder.document(parsed.value, fragment.line, &lines, &of_type);
        }
        Err(error) => {
            let problem = request.problem(fragment.line + error.line, error.message);
            let kinds: Vec<Kind> = request
                .filter
                .named_in(&fragment.text)
                .into_iter()
                .chain(typed)
                .collect();
            let holds_many = fragment.role == Role::Document
                && (fragment.cut || memchr::memmem::find(&fragment.text, b"items:").is_some());
            match () {
                () if !kinds.is_empty() => finder.entries.push(Entry::Damage(if holds_many {
                    problem
                } else {
                    problem.hiding(kinds)
                })),
                () if fragment.is_json && filter::names_azure(&fragment.text) => {
                    finder.entries.push(Entry::Problem(problem))
                }
                () => {}
            }
        }
    }
    finder.entries
}

struct Finder<'r> {
    request: &'r Request<'r>,
    in_list: bool,
    entries: Vec<Entry>,
}

impl Finder<'_> {
    fn document(
        &mut self,
        mut value: Value,
        line: usize,
        item_lines: &[usize],
        of_type: &ItemType,
    ) {
        let is_list = value
            .get("items")
            .is_some_and(|items| items.is_array() || items.is_null());
        if value.is_array() {
            self.items(value, line, item_lines, of_type);
        } else if is_list {
            self.list(value, line, item_lines);
        } else if value["object"].is_object()
            && matches!(value.text("type"), "ADDED" | "MODIFIED" | "DELETED")
        {
            let deleted = value.text("type") == "DELETED";
            let object = self.object(value["object"].take(), line, of_type);
            self.entries
                .extend(object.map(|object| Entry::Watched { object, deleted }));
        } else if value.has("apiVersion") || of_type.is_some() {
            let object = self.object(value, line, of_type);
            let in_list = self.in_list;
            self.entries
                .extend(object.map(|object| Entry::Object { object, in_list }));
        } else if value.text("kind") == "List"
            || (value.has("metadata.name")
                && self.is_wanted(|kind| kind.name() == value.text("kind")))
        {
            let problem = self.request.problem(
                line,
                format!(
                    "a {} has no apiVersion: is its start cut or damaged?",
                    value.text("kind")
                ),
            );
            self.entries.push(Entry::Damage(problem));
        } else {
            self.azure(&value, line);
        }
    }

    fn items(&mut self, items: Value, line: usize, item_lines: &[usize], of_type: &ItemType) {
        let Value::Array(items) = items else { return };
        for (index, item) in items.into_iter().enumerate() {
            self.document(
                item,
                item_lines.get(index).copied().unwrap_or(line),
                &[],
                of_type,
            );
        }
    }

    fn list(&mut self, mut list: Value, line: usize, item_lines: &[usize]) {
        self.in_list = true;
        let of_type = list_type(&list);
        let listed = of_type
            .as_ref()
            .and_then(|(api_version, kind)| self.wanted(api_version, kind));
        let mut items = list["items"].take();
        if list.has("apiVersion")
            && !list.has("kind")
            && items.as_array_mut().and_then(Vec::pop).is_some()
        {
            self.entries
                .push(Entry::Damage(self.request.problem(line, CUT_LIST)));
        }
        if list.word("metadata.continue").is_some() && (listed.is_some() || of_type.is_none()) {
            let problem = self
                .request
                .problem(line, "the list has more pages (metadata.continue is set); get it whole, with kubectl get");
            self.entries.push(Entry::Damage(problem.hiding(listed)));
        }
        self.entries.extend(listed.map(Entry::Listed));
        self.items(items, line, item_lines, &of_type);
    }

    fn is_wanted(&self, fits: impl Fn(Kind) -> bool) -> bool {
        self.request
            .filter
            .wanted()
            .iter()
            .any(|kind| !kind.is_built_in() && fits(*kind))
    }

    fn wanted(&self, api_version: &str, kind: &str) -> Option<Kind> {
        catalog::identify(api_version, kind)
            .filter(|kind| self.request.filter.wanted().contains(kind))
    }

    fn object(&mut self, mut value: Value, line: usize, of_type: &ItemType) -> Option<Box<Object>> {
        if let Some((api_version, kind)) = of_type {
            let fields = value.as_object_mut()?;
            for (key, implied) in [("apiVersion", api_version), ("kind", kind)] {
                if fields.get(key).is_none_or(|own| own.word("").is_none()) {
                    fields.insert(key.to_owned(), implied.as_str().into());
                }
            }
        }
        let (group, name) = (
            value
                .text("apiVersion")
                .split('/')
                .next()
                .unwrap_or_default(),
            value.text("kind"),
        );
        let is_cut_name = |kind: Kind| {
            kind.info().group == group && kind.name().starts_with(name) && kind.name() != name
        };
        if (name.is_empty() || !value.has("metadata"))
            && !value.has("name")
            && catalog::identify(value.text("apiVersion"), name).is_none()
            && self.is_wanted(is_cut_name)
        {
            let problem = self.request.problem(
                line,
                format!("an object of {group} has no kind: is the text cut or damaged?"),
            );
            self.entries.push(Entry::Damage(problem));
        }
        if self.is_wanted(|kind| {
            kind.info().group == group
                && kind.name() != name
                && kind.name().eq_ignore_ascii_case(name.trim())
        }) {
            self.entries.push(Entry::Damage(self.request.problem(
                line,
                format!("the kind of an object of {group} is misspelt: check its letter case"),
            )));
        }
        let extras = self.request.filter.extras();
        let kind = self
            .wanted(value.text("apiVersion"), name)
            .or_else(|| extras.kind_of(&value))?;
        if !value.has("metadata.name") {
            // A reference to an object has the two keys too, and a name beside them.
            if !value.has("name") && !value.has("metadata.generateName") && !kind.is_built_in() {
                let problem = self.request.problem(
                    line,
                    format!("a {} has no metadata.name: is the text cut?", kind.name()),
                );
                self.entries.push(Entry::Damage(problem.hiding([kind])));
            }
            return None;
        }
        let Some(sanitized) = extras.sanitize(
            kind,
            value,
            Origin {
                line: Some(line),
                ..self.request.origin.clone()
            },
        ) else {
            self.entries.push(Entry::Listed(kind));
            return None;
        };
        self.entries.extend(
            sanitized
                .refusal
                .map(|why| Entry::Problem(self.request.problem(line, why))),
        );
        Some(Box::new(sanitized.object))
    }

    fn azure(&mut self, document: &Value, line: usize) {
        let (resources, more) = azure::page(document);
        let before = self.entries.len();
        let records = resources
            .iter()
            .filter_map(|resource| azure::record(resource, self.request.origin.file.as_deref()));
        self.entries
            .extend(records.map(|record| Entry::Azure(Box::new(record))));
        if more && self.entries.len() > before {
            self.entries.push(Entry::Problem(self.request.problem(
                line,
                "Azure's reply has more pages (it has a nextLink or a skip token); get it whole",
            )));
        }
    }
}

/// Sorts a file's entries into its content. Of watch events, the last for each object counts.
pub fn gather(entries: impl Iterator<Item = Entry>, content: &mut Content) {
    let mut watched = BTreeMap::new();
    for entry in entries {
        match entry {
            Entry::Object { object, in_list } => {
                if in_list {
                    content.in_lists.insert(object.kind);
                }
                content.objects.push(*object);
            }
            Entry::Watched { object, deleted } => {
                _ = watched.insert(object.key(), (!deleted).then_some(*object))
            }
            Entry::Azure(record) => content.azure.push(*record),
            Entry::Listed(kind) => _ = content.listed.insert(kind),
            Entry::Damage(problem) => content.damage(problem),
            Entry::Problem(problem) => content.problems.push(problem),
        }
    }
    content.objects.extend(watched.into_values().flatten());
}
