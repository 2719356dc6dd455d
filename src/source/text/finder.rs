//! The objects in one parsed document. Only documents, list items, array elements and what a
//! wrapper holds count: nothing that is quoted inside one.

use super::defect::Defect;
use super::fragment::{Fragment, Role};
use super::harvest::Harvest;
use super::job::ItemType;
use super::parsed::Parsed;
use super::refusal;
use super::request::Request;
use super::yaml::spans::LineIndex;
use crate::families::catalog;
use crate::model::packed::{Content, Packer};
use crate::model::{self, FragmentForm, Json, Kind, Mark, Object, Origin, Path};
use crate::source::azure;
use crate::source::wrappers::{self, Held, Part};
use serde_json::Value;
use std::cell::OnceCell;

/// Where a value lies in its file, and in its fragment.
pub struct Place {
    line: usize,
    path: Path,
}

impl Place {
    pub fn at(line: usize) -> Place {
        let path = Path::default();
        Place { line, path }
    }
}

/// Looks through one fragment.
pub struct Finder<'f> {
    request: &'f Request<'f>,
    fragment: &'f Fragment,
    harvest: &'f mut Harvest,
    in_list: bool,
    /// Made only if a wrapper holds one of our objects.
    lines: OnceCell<Option<LineIndex>>,
}

impl<'f> Finder<'f> {
    pub fn new(request: &'f Request, fragment: &'f Fragment, harvest: &'f mut Harvest) -> Self {
        Finder {
            in_list: matches!(fragment.role, Role::Item { .. }),
            request,
            fragment,
            harvest,
            lines: OnceCell::new(),
        }
    }

    /// An item that a long List has handed out. After that, paths no longer match the text.
    pub fn early_item(&mut self, item: Value, line: usize) {
        (self.in_list, self.lines) = (true, OnceCell::from(None));
        self.document(item, &Place::at(line), &[], None);
    }

    /// A short cut for a fragment that is just one object of a wanted kind. If it gives up, nothing
    /// has been taken.
    pub fn take_packed(&mut self, parsed: &Parsed<Packer>) -> Option<()> {
        let (mut document, mut line) = (parsed.value.root(), self.fragment.line);
        // In YAML, an item keeps its dash, and so is a list of one.
        if let (Content::List(mut items), [offset]) = (document.content(), &parsed.item_lines[..]) {
            (document, line) = (items.next()?, line + offset);
        }
        let (api_version, name) = (document.word("apiVersion")?, document.word("kind")?);
        let kind = self.wanted(api_version, name)?;
        let holds_others = document.get("items").is_some() || document.get("object").is_some();
        if holds_others || wrappers::identify(api_version, name).is_some() {
            return None;
        }
        let extras = self.request.filter.extras();
        let object = extras.sanitize_packed(kind, document, self.origin_at(line))?;
        self.keep(object);
        Some(())
    }

    fn keep(&mut self, object: Object) {
        if self.in_list {
            self.harvest.content.in_lists.insert(object.kind);
        }
        self.harvest.content.objects.push(object.into());
    }

    fn origin_at(&self, line: usize) -> Origin {
        Origin {
            line: Some(line),
            ..self.request.origin.clone()
        }
    }

    /// `item_lines` count from the fragment's start.
    pub fn document(
        &mut self,
        mut value: Value,
        place: &Place,
        item_lines: &[usize],
        of_type: Option<&ItemType>,
    ) {
        let line = place.line;
        if let Value::Array(items) = value {
            return self.items(items, place, item_lines, of_type);
        }
        if matches!(value.get("items"), Some(Value::Array(_) | Value::Null)) {
            return self.list(value, place, item_lines);
        }
        let event = value["type"].as_str();
        if matches!(event, Some("ADDED" | "MODIFIED" | "DELETED")) && value["object"].is_object() {
            let remains = event != Some("DELETED");
            if let Some(object) = self.object(value["object"].take(), line) {
                let key = object.key();
                self.harvest.watched.insert(key, remains.then_some(object));
            }
            return;
        }
        if let Some(of_type) = of_type {
            of_type.fill_in(&mut value);
        }
        if !value.has("apiVersion") {
            return self.untyped(&value, line);
        }
        if let Some(refused) = refusal::in_status(&value) {
            self.harvest.add_refusal(self.request, line, refused);
        }
        for held in wrappers::open(&value).unwrap_or_default() {
            self.wrapped(held.path.read(&value), &held, place);
        }
        if let Some(object) = self.object(value, line) {
            self.keep(object);
        }
    }

    fn items(
        &mut self,
        items: Vec<Value>,
        list: &Place,
        lines: &[usize],
        of_type: Option<&ItemType>,
    ) {
        for (index, item) in items.into_iter().enumerate() {
            let place = Place {
                line: lines
                    .get(index)
                    .map_or(list.line, |line| self.fragment.line + line),
                path: list.path.index(index),
            };
            self.document(item, &place, &[], of_type);
        }
    }

    fn list(&mut self, mut list: Value, place: &Place, item_lines: &[usize]) {
        self.in_list = true;
        let of_type = ItemType::of_list(&list);
        let listed = of_type
            .as_ref()
            .and_then(|of_type| self.wanted(&of_type.api_version, &of_type.kind));
        let mut items = match list["items"].take() {
            Value::Array(items) => items,
            _ => Vec::new(),
        };
        if list.has("apiVersion") && !list.has("kind") && items.pop().is_some() {
            self.damage(place.line, Defect::CutList, None);
        }
        if list.word("metadata.continue").is_some() && (listed.is_some() || of_type.is_none()) {
            let why = "the list has more pages (metadata.continue is set); get it whole, with kubectl get";
            self.damage(place.line, why, listed);
        }
        self.harvest.content.listed.extend(listed);
        let place = Place {
            line: place.line,
            path: place.path.key("items"),
        };
        self.items(items, &place, item_lines, of_type.as_ref());
    }

    /// A document with no apiVersion is Azure's, or has lost its start.
    fn untyped(&mut self, value: &Value, line: usize) {
        let name = value.text("kind");
        let why = || format!("a {name} has no apiVersion: is its start cut or damaged?");
        let is_named = value.has("metadata.name");
        if name == "List" || (is_named && self.wants(|kind| kind.name() == name)) {
            return self.damage(line, why(), None);
        }
        let mut wanted = self.request.filter.wanted().iter().copied();
        if is_named && let Some(built_in) = wanted.find(|kind| kind.name() == name) {
            return self.damage(line, why(), Some(built_in));
        }
        if is_named && wrappers::would_hold_ours(value) {
            return self.damage(line, why(), None);
        }
        let (resources, has_more) = azure::page(value);
        self.harvest.names_azure |= resources.iter().any(azure::has_id);
        let file = self.request.origin.file.as_deref();
        let records = &mut self.harvest.content.azure;
        let before = records.len();
        records.extend(
            resources
                .iter()
                .filter_map(|resource| azure::record(resource, file)),
        );
        if has_more && records.len() > before {
            let why =
                "Azure's reply has more pages (it has a nextLink or a skip token); get it whole";
            self.harvest
                .content
                .problems
                .push(self.request.problem(line, why));
        }
    }

    /// What a wrapper holds describes this cluster only among loose files, so it is kept apart.
    fn wrapped(&mut self, value: &Value, held: &Held, wrapper: &Place) {
        let is_ours = self
            .wanted(value.text("apiVersion"), value.text("kind"))
            .is_some();
        let line = if is_ours || held.part != Part::Object {
            self.line_of(&wrapper.path.join(&held.path))
        } else {
            None
        };
        let line = line.unwrap_or(wrapper.line);
        let mut inside = Harvest::default();
        if let Part::Patch(kind) | Part::Partial(kind) = held.part {
            inside.content.fragments.push(model::Fragment {
                kind,
                file: self.request.file().into(),
                line: Some(line),
                form: FragmentForm::Wrapped(held.wrapper.into()),
            });
        } else if value.word("apiVersion").is_none() {
            Finder::new(self.request, self.fragment, &mut inside).untyped(value, line);
        } else if let Some(mut object) =
            Finder::new(self.request, self.fragment, &mut inside).object(value.clone(), line)
        {
            (object.origin.wrapper, object.origin.editable) = (Some(held.wrapper), None);
            mask_placeholders(&mut object, value);
            inside.content.objects.push(object.into());
        }
        self.harvest.content.loose_mut().absorb(inside.content);
    }

    fn line_of(&self, path: &Path) -> Option<usize> {
        let lines = self
            .lines
            .get_or_init(|| LineIndex::new(&self.fragment.as_str()));
        Some(self.fragment.line + lines.as_ref()?.line_of(path))
    }

    fn object(&mut self, value: Value, line: usize) -> Option<Object> {
        let extras = self.request.filter.extras();
        let wanted = self.wanted(value.text("apiVersion"), value.text("kind"));
        let Some(kind) = wanted.or_else(|| extras.kind_of(&value)) else {
            self.check_kind(&value, line);
            return None;
        };
        if value.spelt("metadata.name").is_empty() {
            // A reference to an object has the two keys too, and a name beside them.
            if !value.has("name") && !value.has("metadata.generateName") && !kind.is_built_in() {
                let why = format!("a {} has no metadata.name: is the text cut?", kind.name());
                self.damage(line, why, Some(kind));
            }
            self.harvest.referred_to.insert(kind);
            return None;
        }
        let Some(sanitized) = extras.sanitize(kind, value, self.origin_at(line)) else {
            self.harvest.content.listed.insert(kind);
            return None;
        };
        let refusal = sanitized.refusal.map(|why| self.request.problem(line, why));
        self.harvest.content.problems.extend(refusal);
        Some(sanitized.object)
    }

    /// An object in one of our groups, but of none of our kinds, may be one of them all the same.
    fn check_kind(&mut self, value: &Value, line: usize) {
        let (api_version, name) = (value.text("apiVersion"), value.text("kind"));
        let group = api_version.split('/').next().unwrap_or_default();
        if catalog::identify(api_version, name).is_some() {
            return;
        }
        let is_cut = |kind: Kind| kind.info().group == group && kind.name().starts_with(name);
        let is_misspelt = |kind: Kind| {
            kind.info().group == group && kind.name().eq_ignore_ascii_case(name.trim())
        };
        if self.wants(is_misspelt) {
            let why = format!(
                "the kind or version of an object of {group} is misspelt: check its letter case"
            );
            self.damage(line, why, None);
        } else if !name.chars().all(|c| c.is_ascii_alphanumeric())
            && !name.contains(['{', '*'])
            && value.has("metadata.name")
            && self.wants(|kind| kind.info().group == group)
        {
            let why = format!("the kind of an object of {group} has a character that no kind has");
            self.damage(line, why, None);
        } else if (name.is_empty() || !value.has("metadata"))
            && !value.has("name")
            && !is_of_another_form(value)
            && self.wants(is_cut)
        {
            let why = format!("an object of {group} has no kind: is the text cut or damaged?");
            self.damage(line, why, None);
        }
    }

    /// With no kind, it may hide any.
    fn damage(&mut self, line: usize, why: impl ToString, hidden: Option<Kind>) {
        let problem = self.request.problem(line, why).hiding(hidden);
        self.harvest.content.damage(problem);
    }

    fn wants(&self, fits: impl Fn(Kind) -> bool) -> bool {
        let mut wanted = self.request.filter.wanted().iter();
        wanted.any(|kind| !kind.is_built_in() && fits(*kind))
    }

    fn wanted(&self, api_version: &str, name: &str) -> Option<Kind> {
        let kind = catalog::identify(api_version, name)?;
        self.request.filter.wanted().contains(&kind).then_some(kind)
    }
}

/// It has keys of its own and none of an object's, as clusterctl's `metadata.yaml` does.
fn is_of_another_form(value: &Value) -> bool {
    let mut keys = value.as_object().into_iter().flat_map(|map| map.keys());
    !["metadata", "spec", "status"]
        .iter()
        .any(|key| value.get(key).is_some())
        && keys.any(|key| key != "apiVersion" && key != "kind")
}

fn mask_placeholders(object: &mut Object, whole: &Value) {
    let mut places = wrappers::placeholders(whole);
    places.retain(|path| !object.value_at(path).is_null());
    if !places.is_empty() {
        let mut marks = object.marks();
        marks.retain(|mark| !places.contains(&mark.path));
        marks.extend(places.into_iter().map(Mark::masked));
        object.set_marks(marks);
    }
}
