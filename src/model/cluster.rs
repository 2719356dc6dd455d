//! The objects of one cluster, and how much of each kind is known.

use super::coverage::{Coverage, Listing, Scope};
use super::fragment::Fragment;
use super::install::InstallDirectory;
use super::kind::Kind;
use super::known::{Known, Missing, Place};
use super::object::{Obj, Object};
use super::standard::meta;
use super::view::View;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A cluster's part in a control plane migration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Garden,
    SourceSeed,
    DestinationSeed,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Garden => "garden",
            Role::SourceSeed => "source-seed",
            Role::DestinationSeed => "destination-seed",
        }
    }
}

/// What an input was taken for, and how much of it was read.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// For display: `live`, `files`, `must-gather`, …
    pub format: String,
    /// The path, or the server.
    pub place: String,
    pub files: usize,
    pub bytes: u64,
    /// It is an API server, and can be asked again.
    pub is_live: bool,
    /// When it was collected, if it says so.
    pub collected: Option<jiff::Timestamp>,
}

/// An object that a planned change has written.
#[derive(Clone, Debug)]
pub struct Rewritten {
    /// None if it is new.
    pub as_read: Option<Obj>,
    pub now: Obj,
}

/// One cluster, from one source or several.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub name: Arc<str>,
    pub sources: Vec<Source>,
    pub role: Option<Role>,
    /// The kubeconfig context it was read through.
    pub context: Option<String>,
    /// `-n`: only this namespace holds subjects.
    pub scope: Option<String>,
    /// Whether a live cluster has that namespace, if it was asked and would say.
    pub has_scope: Option<bool>,
    /// A cluster answered, now or to `collect`. If it has no subjects, that is a result.
    pub answered: bool,
    pub kubernetes_version: Option<String>,
    pub install: Option<InstallDirectory>,
    pub listings: BTreeMap<Kind, Listing>,
    pub fragments: Vec<Fragment>,
    /// Empty, except in the world that a plan leads to.
    pub rewritten: Vec<Rewritten>,
    /// Sorted by namespace and name. Shared, so that a copy of the world is cheap.
    objects: BTreeMap<Kind, Arc<Vec<Obj>>>,
}

/// The objects that are there, which may not be all.
#[must_use]
pub struct Seen<'w> {
    views: Vec<View<'w>>,
    hidden: Option<Missing>,
}

impl<'w> Seen<'w> {
    /// For objects that are gathered from several clusters.
    pub fn new(views: Vec<View<'w>>, hidden: Option<Missing>) -> Seen<'w> {
        Seen { views, hidden }
    }

    /// The objects, and what keeps a rule that looks at each of them from passing.
    pub fn split(self) -> (Vec<View<'w>>, Option<Missing>) {
        (self.views, self.hidden)
    }

    /// The objects, unless some could not be read.
    pub fn unhidden(self) -> Known<Vec<View<'w>>> {
        self.hidden.map_or(Ok(self.views), Err)
    }

    /// Goes on with what is there. `why` says why that cannot turn a finding into a pass.
    pub fn or_assume_all(self, _why: &'static str) -> Vec<View<'w>> {
        self.views
    }
}

/// What a family may ask.
impl Cluster {
    /// The only way to count, or to conclude from absence. Where another object counts the kind,
    /// ask [`Cluster::holds_counted`] too.
    pub fn all(&self, kind: Kind, scope: Scope) -> Known<Vec<View<'_>>> {
        self.covers(kind, scope)?;
        self.has_no_strays(kind, scope)?;
        Ok(self.views(kind, scope))
    }

    /// What is there. A kind that was never given has no objects, and hides none.
    pub fn seen(&self, kind: Kind, scope: Scope) -> Seen<'_> {
        Seen {
            views: self.views(kind, scope),
            hidden: self.is_readable(kind, scope).err(),
        }
    }

    /// For evidence that has a default: `Ok(None)` if it was never given, `Err` if it was refused.
    pub fn given(&self, kind: Kind, namespace: &str, name: &str) -> Known<Option<View<'_>>> {
        if let Some(object) = self.stored_one(kind, namespace, name) {
            return Ok(Some(View::of(object)));
        }
        self.was_read(kind, Scope::In(namespace))?;
        if let Some(namesake) = self.stored_one(kind, "", name) {
            View::of(namesake).get(meta::NAMESPACE)?;
        }
        Ok(None)
    }

    /// Fails if the kind is not listed, and the value at `counted_by` says that there are more.
    pub fn holds_counted(
        &self,
        kind: Kind,
        found: usize,
        counted: usize,
        counted_by: Place,
    ) -> Known<()> {
        let scope = Scope::In(&counted_by.object.namespace);
        if found >= counted || self.coverage(kind, scope) == Coverage::Listed {
            return Ok(());
        }
        Err(Missing::Short {
            kind,
            counted_by,
            counted,
            found,
        })
    }

    /// `found` objects pass the test now. An object that was read counts those that passed it
    /// before a planned change, so that is the number to hold against its count.
    pub fn found_as_read(&self, found: usize, counter: View, test: impl Fn(View) -> bool) -> usize {
        let all = || self.rewritten.iter();
        if all().any(|one| one.as_read.is_none() && one.now == *counter.stored()) {
            return found;
        }
        let passes = |object: &&Obj| test(View::of(object));
        let then = all().flat_map(|one| &one.as_read).filter(passes).count();
        let now = all().map(|one| &one.now).filter(passes).count();
        (found + then).saturating_sub(now)
    }

    pub fn coverage(&self, kind: Kind, scope: Scope) -> Coverage {
        self.listings
            .get(&kind)
            .map_or(Coverage::NotGiven, |listing| listing.coverage_in(scope))
    }

    /// Fails unless the kind is listed or implied there.
    pub fn covers(&self, kind: Kind, scope: Scope) -> Known<()> {
        match self.coverage(kind, scope) {
            Coverage::Listed | Coverage::Implied => Ok(()),
            _ => Err(self.lacks(kind, scope)),
        }
    }

    /// Fails if the kind was refused or damaged there, or a mask hides what is there.
    pub fn is_readable(&self, kind: Kind, scope: Scope) -> Known<()> {
        self.was_read(kind, scope)?;
        self.has_no_strays(kind, scope)
    }

    /// Fails if the scope leaves out an object whose namespace is masked, and so may be that one.
    fn has_no_strays(&self, kind: Kind, scope: Scope) -> Known<()> {
        if matches!(scope, Scope::In(namespace) if !namespace.is_empty()) {
            for object in self.stored_in(kind, "") {
                View::of(object).get(meta::NAMESPACE)?;
            }
        }
        Ok(())
    }

    fn was_read(&self, kind: Kind, scope: Scope) -> Known<()> {
        if self.coverage(kind, scope) == Coverage::Unreadable {
            return Err(self.lacks(kind, scope));
        }
        Ok(())
    }

    /// Says that the kind's objects are not all known there.
    pub fn lacks(&self, kind: Kind, scope: Scope) -> Missing {
        let namespace = scope.namespace().filter(|namespace| !namespace.is_empty());
        Missing::Kind {
            kind,
            cluster: self.name.clone(),
            namespace: namespace.map(str::to_owned),
            coverage: self.coverage(kind, scope),
        }
    }

    pub fn came_as_list(&self, kind: Kind) -> bool {
        self.listings
            .get(&kind)
            .is_some_and(|listing| listing.came_as_list)
    }

    /// An object with no namespace is a manifest, which may be applied anywhere.
    pub fn in_scope(&self, namespace: &str) -> bool {
        namespace.is_empty() || self.scope.as_deref().is_none_or(|scope| scope == namespace)
    }

    pub fn is_live(&self) -> bool {
        self.sources.iter().any(|source| source.is_live)
    }

    fn views(&self, kind: Kind, scope: Scope) -> Vec<View<'_>> {
        let (own, unnamed): (&[Obj], &[Obj]) = match scope {
            Scope::Everywhere => (self.stored(kind), &[]),
            Scope::In(namespace) | Scope::MeantFor(namespace @ "") => {
                (self.stored_in(kind, namespace), &[])
            }
            Scope::MeantFor(namespace) => {
                (self.stored_in(kind, namespace), self.stored_in(kind, ""))
            }
        };
        own.iter().chain(unnamed).map(View::of).collect()
    }
}

/// For the layers that read, print and write. A family never calls these.
impl Cluster {
    pub fn named(name: &str) -> Cluster {
        Cluster {
            name: name.into(),
            ..Cluster::default()
        }
    }

    pub fn stored(&self, kind: Kind) -> &[Obj] {
        self.objects
            .get(&kind)
            .map_or(&[], |objects| objects.as_slice())
    }

    pub fn stored_objects(&self) -> impl Iterator<Item = &Obj> {
        self.objects.values().flat_map(|objects| objects.iter())
    }

    pub fn stored_in(&self, kind: Kind, namespace: &str) -> &[Obj] {
        let all = self.stored(kind);
        let rest = &all[all.partition_point(|object| object.namespace.as_str() < namespace)..];
        &rest[..rest.partition_point(|object| object.namespace == namespace)]
    }

    pub fn stored_one(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Obj> {
        let index = self.position(kind, namespace, name).ok()?;
        self.stored(kind).get(index)
    }

    fn position(&self, kind: Kind, namespace: &str, name: &str) -> Result<usize, usize> {
        let order = |object: &Obj| (&*object.namespace, &*object.name).cmp(&(namespace, name));
        let stored = self.stored(kind);
        // A cluster is filled in order.
        if stored.last().is_some_and(|last| order(last).is_lt()) {
            return Err(stored.len());
        }
        stored.binary_search_by(order)
    }

    /// Adds the object, or replaces the one of its name.
    pub fn put(&mut self, object: Object) {
        self.put_shared(object.into());
    }

    /// The same. It is copied only if another holds it too.
    pub fn put_shared(&mut self, mut object: Obj) {
        Arc::make_mut(&mut object).cluster = self.name.clone();
        let position = self.position(object.kind, &object.namespace, &object.name);
        let objects = Arc::make_mut(self.objects.entry(object.kind).or_default());
        match position {
            Ok(index) => objects[index] = object,
            Err(index) => objects.insert(index, object),
        }
    }

    pub fn forget(&mut self, kind: Kind, gone: impl Fn(&Object) -> bool) {
        Arc::make_mut(self.objects.entry(kind).or_default()).retain(|object| !gone(object));
    }

    pub fn has_subjects(&self) -> bool {
        self.objects
            .iter()
            .any(|(kind, objects)| kind.info().subject && !objects.is_empty())
    }

    /// The formats of its sources, each once.
    pub fn formats(&self) -> String {
        let formats: BTreeSet<&str> = self
            .sources
            .iter()
            .map(|source| source.format.as_str())
            .collect();
        Vec::from_iter(formats).join("+")
    }
}
