//! Words the evidence that rules lack, and says how to get it.

use super::words::{listed, plural};
use crate::model::printable::{count, shell_line, some_of};
use crate::model::{Coverage, Kind, Missing, Path, Place, Reach, Side, Step, Why};
use std::collections::{BTreeMap, BTreeSet};

const NAMES_SHOWN: usize = 3;

/// What several pieces of missing evidence have in common, so that one sentence serves them all.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Kind(Kind, Coverage),
    Object(Kind),
    Short(Kind),
    Masked,
    Withheld,
    Malformed(Kind, Path),
    Absent(Kind, Path),
    Fragment(String),
    Halted(&'static str),
    Need(&'static str),
}

impl Class {
    pub fn of(missing: &Missing) -> Class {
        let field = |place: &Place| {
            let steps = place
                .path
                .0
                .iter()
                .filter(|step| matches!(step, Step::Key(_)));
            Path(steps.cloned().collect())
        };
        match missing {
            Missing::Kind { kind, coverage, .. } => Class::Kind(*kind, *coverage),
            Missing::Object { kind, .. } => Class::Object(*kind),
            Missing::Short { kind, .. } => Class::Short(*kind),
            Missing::Masked(_) => Class::Masked,
            Missing::Withheld(_) => Class::Withheld,
            Missing::Malformed(place) => Class::Malformed(place.object.kind, field(place)),
            Missing::Absent(place) => Class::Absent(place.object.kind, field(place)),
            Missing::Fragment(fragment) => Class::Fragment(fragment.how()),
            Missing::Halted(rule) => Class::Halted(rule),
            Missing::Need { need, .. } => Class::Need(need.what),
        }
    }
}

/// What is missing, as a clause, and how to get it.
pub struct Reason {
    pub what: String,
    pub how: String,
    /// Commands whose output is to be added to the input.
    pub commands: Vec<String>,
    /// The kind whose export would supply it.
    pub export: Option<Kind>,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}. {}", self.what, self.how)?;
        if self.commands.is_empty() {
            return Ok(());
        }
        write!(f, " {}", self.commands.join("; "))
    }
}

/// One reason for each class.
pub fn reasons<'m>(missing: impl IntoIterator<Item = &'m Missing>) -> Vec<Reason> {
    let mut classes: BTreeMap<Class, Vec<&Missing>> = BTreeMap::new();
    for missing in missing {
        classes.entry(Class::of(missing)).or_default().push(missing);
    }
    classes.values().map(|alike| reason(alike)).collect()
}

/// For pieces of one class, of which there is at least one.
pub fn reason(alike: &[&Missing]) -> Reason {
    let names: BTreeSet<String> = alike.iter().filter_map(|missing| name(missing)).collect();
    let (is_one, names) = (names.len() == 1, some_of(names, NAMES_SHOWN));
    let is = if is_one { "is" } else { "are" };
    let plain = |what: String, how: &str| Reason {
        what,
        how: how.to_owned(),
        commands: Vec::new(),
        export: None,
    };
    let to_add = |what: String, kind: Kind| Reason {
        commands: vec![get_command(&[kind])],
        export: Some(kind),
        ..plain(what, how_to_export(kind))
    };
    match alike[0] {
        Missing::Masked(_) => plain(
            format!("{names} {is} masked or a placeholder"),
            "Give a copy that has the real values.",
        ),
        Missing::Withheld(_) => plain(
            format!("the dump leaves out {names}"),
            "Run `kubectl drift collect` again, with this release.",
        ),
        Missing::Malformed(_) => plain(
            format!("{names} {is} not of the form that the controller takes"),
            "Correct the value.",
        ),
        Missing::Absent(place) => to_add(
            format!("{names} {is} not set in this input"),
            place.object.kind,
        ),
        Missing::Object { kind, .. } => to_add(
            format!("{} {names} {is} not in the input", kind.name()),
            *kind,
        ),
        Missing::Short {
            kind,
            counted_by,
            counted,
            found,
        } if is_one => {
            let (title, wanted) = (counted_by.object.title(), count(*counted, kind.name()));
            to_add(
                format!("{title} counts {wanted}, and the input has {found}"),
                *kind,
            )
        }
        Missing::Short { kind, .. } => to_add(
            format!("{names} count more {}s than the input has", kind.name()),
            *kind,
        ),
        Missing::Kind { kind, coverage, .. } => {
            let objects = objects_in(&[*kind], &names);
            match coverage {
                Coverage::Unreadable => plain(
                    format!("{objects} could not be read"),
                    &kind.reserved_to().map_or_else(
                        || "The problems and notes say why.".to_owned(),
                        |role| format!("Only {role} may list them."),
                    ),
                ),
                Coverage::Partial(Why::Selective) => to_add(
                    format!("{objects} may not all be there: the archive holds only a selection"),
                    *kind,
                ),
                Coverage::Partial(Why::SomeNamespaces) => to_add(
                    format!("{objects} may not all be there: only some namespaces were listed"),
                    *kind,
                ),
                Coverage::Partial(Why::Excluded) => plain(
                    format!("{objects} may not all be there: --exclude left files out"),
                    "Run without it.",
                ),
                _ => to_add(not_given(&[*kind], &names), *kind),
            }
        }
        Missing::Fragment(fragment) => plain(names, &fragment.how()),
        Missing::Halted(rule) => plain(
            format!("the controller never gets this far: it stops at what {rule} reports"),
            "Mend that, and run again.",
        ),
        Missing::Need { need, .. } => {
            let what = if names.is_empty() {
                need.what.to_owned()
            } else {
                format!("{names}: {}", need.what)
            };
            Reason {
                commands: own_commands(alike),
                ..plain(what, need.how)
            }
        }
    }
}

fn name(missing: &Missing) -> Option<String> {
    match missing {
        Missing::Masked(place)
        | Missing::Withheld(place)
        | Missing::Malformed(place)
        | Missing::Absent(place) => Some(format!(
            "{} of {}",
            super::groups::field(&place.path),
            place.object.title()
        )),
        Missing::Kind { namespace, .. } => namespace.clone(),
        Missing::Object {
            namespace, name, ..
        } if namespace.is_empty() => Some(name.clone()),
        Missing::Object {
            namespace, name, ..
        } => Some(format!("{namespace}/{name}")),
        Missing::Short { counted_by, .. } => Some(counted_by.object.title()),
        Missing::Fragment(fragment) => Some(fragment.what()),
        Missing::Need { about, .. } => about.clone(),
        Missing::Halted(_) => None,
    }
}

fn own_commands(alike: &[&Missing]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut all = Vec::new();
    for missing in alike {
        if let Missing::Need { commands, .. } = missing {
            all.extend(
                commands
                    .iter()
                    .filter(|command| seen.insert(*command))
                    .cloned(),
            );
        }
    }
    all
}

/// "the Machines and MachineSets in demo". `namespaces` may be empty.
fn objects_in(kinds: &[Kind], namespaces: &str) -> String {
    let plurals = kinds.iter().map(|kind| plural(kind.name()));
    let all = listed(plurals, "and");
    if namespaces.is_empty() {
        return format!("the {all}");
    }
    format!("the {all} in {namespaces}")
}

pub fn not_given(kinds: &[Kind], namespaces: &str) -> String {
    format!("{} are not in the input", objects_in(kinds, namespaces))
}

/// The namespaces that these pieces of one class lie in.
pub fn namespaces<'m>(alike: impl IntoIterator<Item = &'m Missing>) -> String {
    let names: BTreeSet<String> = alike.into_iter().filter_map(name).collect();
    some_of(names, NAMES_SHOWN)
}

/// Gardener's kinds lie in two clusters, and the wrong one answers with an error.
fn how_to_export(kind: Kind) -> &'static str {
    let group = kind.info().group;
    if kind.info().side == Side::Garden {
        "From the garden, add the output of:"
    } else if group.ends_with(".gardener.cloud") || group.ends_with(".sapcloud.io") {
        "From the seed, add the output of:"
    } else {
        "Add the output of:"
    }
}

/// The one namespace in which a kind is looked for, if there is one.
pub fn usual_namespace(kind: Kind) -> Option<&'static str> {
    match kind.info().reach {
        Reach::Cluster => None,
        Reach::Only(namespace) => Some(namespace),
        _ => kind.info().home,
    }
}

/// The command that exports kinds of one usual namespace, from the table of kinds.
pub fn get_command(kinds: &[Kind]) -> String {
    let resources = Vec::from_iter(kinds.iter().map(|kind| kind.resource())).join(",");
    let place = match kinds.iter().find_map(|kind| usual_namespace(*kind)) {
        Some(namespace) => vec!["-n", namespace],
        None if kinds.iter().all(|kind| kind.info().reach == Reach::Cluster) => vec![],
        None => vec!["-A"],
    };
    shell_line([&["kubectl", "get", &resources], &place[..], &["-o", "yaml"]].concat())
}
