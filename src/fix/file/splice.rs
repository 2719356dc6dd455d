//! One operation of a patch as the least change to a YAML or JSON text. The caller checks the result.

use crate::model::printable::{inert_json, one_line};
use crate::model::{Op, Path, Step};
use crate::source::text::yaml::spans::{self, Child, Form, Node};
use crate::source::text::yaml::write::{block, inline};
use serde_json::{Value, json};
use std::ops::Range;

/// Edits one document or list item, which is the end of `text`.
pub struct Editor<'t> {
    text: &'t mut String,
    /// The document, or list item, that is edited.
    range: Range<usize>,
    is_json: bool,
}

/// Some text, and what takes its place.
type Splice = (Range<usize>, String);

impl<'t> Editor<'t> {
    pub fn new(text: &'t mut String, range: Range<usize>, is_json: bool) -> Self {
        Editor {
            text,
            range,
            is_json,
        }
    }

    pub fn fragment(&self) -> &str {
        &self.text[self.range.clone()]
    }

    /// `after` is the fragment's value once the operation is done.
    pub fn apply(&mut self, op: &Op, after: &Value) -> Option<()> {
        let root = spans::parse(self.fragment(), self.range.start)?;
        let splice = self.plan(&root, op, after)?;
        self.splice(splice)
    }

    /// A short cut for operations that only set keys, with one parse for all. It does none if two
    /// of them touch, and leaves out those that an edit of an anchor may reach.
    pub fn set_keys(&mut self, ops: &[Op], after: &Value) -> Option<()> {
        let sets_key = |op: &Op| op.new.is_some() && matches!(op.path.0.last(), Some(Step::Key(_)));
        if !ops.iter().all(sets_key) {
            return Some(());
        }
        let root = spans::parse(self.fragment(), self.range.start)?;
        let direct = ops.iter().filter(|op| !meets_alias(&root, &op.path));
        let mut splices: Vec<Splice> = direct
            .filter_map(|op| self.plan(&root, op, after))
            .collect();
        splices.sort_by_key(|(range, _)| range.start);
        if !splices.is_sorted_by(|earlier, later| earlier.0.end < later.0.start) {
            return Some(());
        }
        splices
            .into_iter()
            .rev()
            .try_for_each(|splice| self.splice(splice))
    }

    fn splice(&mut self, (range, new): Splice) -> Option<()> {
        // The line at hand says how lines end, even in a file that mixes the two ways.
        let line_end = self.text[range.start..]
            .find('\n')
            .map(|at| range.start + at)
            .or_else(|| self.text.rfind('\n'));
        let new = if line_end.is_some_and(|at| self.text[..at].ends_with('\r')) {
            new.replace('\r', "").replace('\n', "\r\n")
        } else {
            new
        };
        self.range.end = (self.range.end + new.len()).checked_sub(range.len())?;
        self.text.replace_range(range, &new);
        Some(())
    }

    fn plan(&self, root: &Node, op: &Op, after: &Value) -> Option<Splice> {
        let (mut parent, mut holder): (&Node, Option<(&Node, &Child)>) = (root, None);
        for (depth, step) in op.path.0.iter().enumerate() {
            let is_last = depth + 1 == op.path.0.len();
            let value = || Path(op.path.0[..=depth].to_vec()).read(after);
            let whole = || {
                holder.and_then(|(outer, child)| {
                    self.replace(outer, child, Path(op.path.0[..depth].to_vec()).read(after))
                })
            };
            let position = parent.position(step);
            let is_merged = parent.position(&Step::Key("<<".into())).is_some();
            return match (position, step) {
                _ if parent.children.is_empty() => whole(),
                (Some(position), _)
                    if !is_last && parent.children[position].value.form != Form::Alias =>
                {
                    holder = Some((parent, &parent.children[position]));
                    parent = &parent.children[position].value;
                    continue;
                }
                // A key that comes through `<<` cannot be taken out alone.
                _ if is_last && op.new.is_none() && (parent.children.len() == 1 || is_merged) => {
                    whole()
                }
                (Some(position), _) if is_last && op.new.is_none() => self.remove(parent, position),
                (_, Step::Index(index)) if is_last && op.old.is_none() => {
                    self.insert(parent, *index, &json!([value()]))
                }
                (Some(position), _) => self.replace(parent, &parent.children[position], value()),
                (None, Step::Key(key)) => {
                    self.insert(parent, parent.children.len(), &json!({ key: value() }))
                }
                (None, Step::Index(_)) => None,
            };
        }
        None
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Before the line's `\r\n` or `\n`.
    fn line_end(&self, at: usize) -> usize {
        self.text[at..]
            .find(['\r', '\n'])
            .map_or(self.text.len(), |end| at + end)
    }

    fn column(&self, at: usize) -> usize {
        at - self.line_start(at)
    }

    fn margin(&self, at: usize) -> &str {
        let line = &self.text[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Where an entry starts: at its key, at its dash, or in brackets at its value.
    fn start(&self, parent: &Node, position: usize) -> Option<usize> {
        let child = &parent.children[position];
        match &child.key {
            Some(key) => Some(key.range.start),
            None if parent.flow => Some(child.value.range.start),
            None => {
                let floor = position.checked_sub(1).map_or(
                    self.line_start(parent.range.start.min(child.value.range.start)),
                    |before| parent.children[before].value.range.end,
                );
                let is_dash = |at: &usize| {
                    self.text[self.line_start(*at)..*at]
                        .chars()
                        .all(|c| c == ' ' || c == '-')
                };
                self.text[floor..child.value.range.start]
                    .rmatch_indices('-')
                    .map(|(at, _)| floor + at)
                    .find(is_dash)
            }
        }
    }

    /// A value in brackets, spread over lines if the collection that holds it is.
    fn flow(&self, parent: &Node, at: usize, value: &Value) -> Option<String> {
        let first = self.start(parent, 0)?;
        let step = self
            .margin(first)
            .strip_prefix(self.margin(parent.range.start))
            .filter(|step| !step.is_empty() && parent.flow);
        let Some(step) = step else {
            let tight = self.is_json && !self.text[parent.range.clone()].contains("\": ");
            return Some(inert_json(&if tight {
                value.to_string()
            } else {
                one_line(value)
            }));
        };
        let mut bytes = Vec::new();
        serde::Serialize::serialize(
            value,
            &mut serde_json::Serializer::with_formatter(
                &mut bytes,
                serde_json::ser::PrettyFormatter::with_indent(step.as_bytes()),
            ),
        )
        .ok()?;
        Some(
            inert_json(&String::from_utf8(bytes).ok()?)
                .replace('\n', &format!("\n{}", self.margin(at))),
        )
    }

    fn scalar(&self, old: &Node, value: &Value) -> Option<String> {
        match (self.text[old.range.clone()].chars().next(), value) {
            (Some('\''), Value::String(text))
                if !text.chars().any(crate::model::printable::takes_effect) =>
            {
                Some(format!("'{}'", text.replace('\'', "''")))
            }
            (Some('"'), Value::String(_)) => Some(inert_json(&value.to_string())),
            _ => inline(value),
        }
    }

    fn replace(&self, parent: &Node, child: &Child, value: &Value) -> Option<Splice> {
        let old = &child.value;
        let is_token =
            !old.range.is_empty() && (old.flow || matches!(old.form, Form::Scalar | Form::Alias));
        let scalar = if self.is_json {
            None
        } else {
            self.scalar(old, value)
        };
        if is_token && let Some(scalar) = &scalar {
            return Some((old.range.clone(), scalar.clone()));
        }
        if parent.flow || (old.flow && !old.children.is_empty()) {
            let space = if old.range.is_empty() { " " } else { "" };
            return Some((
                old.range.clone(),
                format!("{space}{}", self.flow(parent, old.range.start, value)?),
            ));
        }
        let Some(key) = &child.key else {
            let lines =
                scalar.unwrap_or_else(|| block(value, self.column(old.range.start)).join("\n"));
            return Some((old.range.clone(), lines.trim_start().to_owned()));
        };
        let after_colon = key.range.end + self.text[key.range.end..].find(':')? + 1;
        // A comment on the key's line stays there.
        let line_end = self.line_end(after_colon);
        let (remark, end) = if old.range.end <= line_end {
            (&self.text[old.range.end..line_end], line_end)
        } else {
            let rest = &self.text[after_colon..line_end];
            (
                rest.find(" #").map_or("", |at| &rest[at..]),
                self.line_end(old.range.end),
            )
        };
        let indent = match (old.form, value.is_array()) {
            (Form::List, true) if !old.flow => self.column(self.start(old, 0)?),
            (_, is_list) => self.column(key.range.start) + if is_list { 0 } else { 2 },
        };
        Some((
            after_colon..end,
            scalar.map_or_else(
                || format!("{remark}\n{}", block(value, indent).join("\n")),
                |scalar| format!(" {scalar}{remark}"),
            ),
        ))
    }

    /// `entry` is a map or a list with just the one that is new.
    fn insert(&self, parent: &Node, position: usize, entry: &Value) -> Option<Splice> {
        let first = self.start(parent, 0)?;
        let previous_end = position
            .checked_sub(1)
            .and_then(|before| parent.children.get(before))
            .map(|before| before.value.range.end);
        if !parent.flow {
            let lines = block(entry, self.column(first)).join("\n");
            return Some(match previous_end.map(|end| self.line_end(end)) {
                Some(end) => (end..end, format!("\n{lines}")),
                None => (
                    first..first,
                    format!("{}\n{}", lines.trim_start(), " ".repeat(self.column(first))),
                ),
            });
        }
        let written = self.flow(parent, parent.range.start, entry)?;
        let bare = written.get(1..written.len() - 1)?.trim();
        let gap = if self.line_start(first) > parent.range.start {
            format!("\n{}", self.margin(first))
        } else if self.is_json && !self.text[parent.range.clone()].contains(' ') {
            String::new()
        } else {
            " ".to_owned()
        };
        Some(previous_end.map_or_else(
            || (first..first, format!("{bare},{gap}")),
            |end| (end..end, format!(",{gap}{bare}")),
        ))
    }

    /// One of several entries.
    fn remove(&self, parent: &Node, position: usize) -> Option<Splice> {
        let (start, end) = (
            self.start(parent, position)?,
            parent.children[position].value.range.end,
        );
        let starts_line = self.text[self.line_start(start)..start].trim().is_empty();
        let range = match position.checked_sub(1) {
            Some(before) if parent.flow => parent.children[before].value.range.end..end,
            _ if parent.flow || !starts_line => start..self.start(parent, position + 1)?,
            _ => match self.text[end..].find('\n') {
                Some(newline) => self.line_start(start)..end + newline + 1,
                None => {
                    self.text[..start]
                        .trim_end_matches(' ')
                        .trim_end_matches('\n')
                        .trim_end_matches('\r')
                        .len()..self.text.len()
                }
            },
        };
        Some((range, String::new()))
    }
}

fn meets_alias(mut node: &Node, path: &Path) -> bool {
    for step in &path.0 {
        let Some(position) = node.position(step) else {
            return node.form == Form::Alias || node.position(&Step::Key("<<".into())).is_some();
        };
        node = &node.children[position].value;
    }
    node.form == Form::Alias
}
