//! Kinds of objects, and what a family takes in of each.

use super::field::Fields;
use super::packed::Mark;
use super::path::Path;
use serde_json::Value;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

/// A set of kinds.
pub type Kinds = BTreeSet<Kind>;

/// Where the objects that matter lie, which says how `-n` and a refusal bear on a live list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Not namespaced.
    Cluster,
    /// They matter only to subjects in their own namespace.
    Local,
    /// They are evidence for subjects in any namespace.
    Anywhere,
    /// Only this namespace is read.
    Only(&'static str),
    /// Only manifests matter, so a live cluster is not asked.
    Files,
}

/// What it means for a run that a kind could not be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// A problem, if a rule with subjects reads the kind.
    Problem,
    /// In `preflight`, a problem only if a rule misses it: there is often a second source.
    ProblemIfMissed,
    /// Ordinary roles never have it, so a 403 is a note. This says who may list it.
    NoteIfForbidden(&'static str),
}

/// Which cluster of a move holds a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Garden,
    Seed,
}

/// What is known of a kind before any object of it is seen.
#[derive(Debug)]
pub struct KindInfo {
    pub group: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    /// kubectl's short names.
    pub short: &'static [&'static str],
    /// The API versions in which its fields mean what the rules take them to.
    pub versions: &'static [&'static str],
    pub reach: Reach,
    /// An input with no subject is nothing to audit.
    pub subject: bool,
    /// Where a user who may not list across namespaces is likely to be allowed.
    pub home: Option<&'static str>,
    /// How that namespace is named, if each user has another.
    pub home_form: Option<&'static str>,
    /// The one namespace in which its controller acts on it.
    pub only_in: Option<&'static str>,
    /// It tells which cluster this is, so it is read from files whatever the rules.
    pub describes_cluster: bool,
    pub side: Side,
    pub refusal: Refusal,
    /// Objects for each page of a live list.
    pub page: usize,
    /// Whether `spec` changes only together with `metadata.generation`.
    pub counts_generations: bool,
    /// A field that, once set, only a subresource may change.
    pub bound_field: Option<&'static str>,
    /// It is a cloud's own resource, which lies in no cluster and is held by its id.
    pub is_external: bool,
}

impl KindInfo {
    /// To fill in what a kind does not say.
    pub const EVIDENCE: KindInfo = KindInfo {
        group: "",
        name: "",
        plural: "",
        short: &[],
        versions: &["v1"],
        reach: Reach::Anywhere,
        subject: false,
        home: None,
        home_form: None,
        only_in: None,
        describes_cluster: false,
        side: Side::Seed,
        refusal: Refusal::Problem,
        page: 500,
        counts_generations: true,
        bound_field: None,
        is_external: false,
    };
}

/// A kind of object. Two are the same if their group and name are.
#[derive(Clone, Copy)]
pub struct Kind(pub &'static KindInfo);

impl Kind {
    pub fn info(self) -> &'static KindInfo {
        self.0
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// `plural.group`, as kubectl writes it.
    pub fn resource(self) -> String {
        let KindInfo { plural, group, .. } = self.0;
        if group.is_empty() {
            (*plural).to_owned()
        } else {
            format!("{plural}.{group}")
        }
    }

    /// Who may list it, if ordinary roles may not.
    pub fn reserved_to(self) -> Option<&'static str> {
        match self.0.refusal {
            Refusal::NoteIfForbidden(role) => Some(role),
            Refusal::Problem | Refusal::ProblemIfMissed => None,
        }
    }

    pub fn is_built_in(self) -> bool {
        !self.0.group.contains('.')
    }

    pub fn knows_version(self, version: &str) -> bool {
        self.0.versions.contains(&version)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Kind) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Kind {}

impl Ord for Kind {
    fn cmp(&self, other: &Kind) -> Ordering {
        if std::ptr::eq(self.0, other.0) {
            return Ordering::Equal;
        }
        (self.0.name, self.0.group).cmp(&(other.0.name, other.0.group))
    }
}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Kind) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Kind {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0.name, self.0.group).hash(hasher);
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.resource())
    }
}

/// Cuts down values of which rules need only a part, and marks them. It returns the place of a
/// packed value that is past the size limit.
pub type Reduce = fn(&mut Value, &mut Vec<Mark>) -> Option<Path>;

/// What one family takes in of a kind. Where several take one kind, their union is kept.
pub struct Intake {
    pub kind: Kind,
    /// With none, the object is kept whole. The standard metadata is always kept.
    pub fields: Option<&'static [Fields]>,
    /// An object that no family finds relevant is dropped as it is read. With none, all are kept.
    pub is_relevant: Option<fn(&Value) -> bool>,
    pub reduce: Option<Reduce>,
    /// Every cluster has the built-in kinds, so one is listed only for these.
    pub lists: &'static [BuiltInList],
}

/// A list of a built-in kind, made where another kind is served.
pub struct BuiltInList {
    pub needed_by: Kind,
    pub labels: Option<&'static str>,
    pub fields: Option<&'static str>,
}

impl Intake {
    pub const fn whole(kind: Kind) -> Intake {
        Intake {
            kind,
            fields: None,
            is_relevant: None,
            reduce: None,
            lists: &[],
        }
    }

    pub const fn of(kind: Kind, fields: &'static [Fields]) -> Intake {
        Intake {
            fields: Some(fields),
            ..Intake::whole(kind)
        }
    }
}
