//! How much of a kind an input shows, and so what the absence of an object means.

use std::collections::BTreeSet;

/// What is known of a kind in a namespace. The later wins where two sources differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    #[default]
    NotGiven,
    /// The source holds a selection by design.
    Partial(Why),
    /// Files hold some, which are taken for all while nothing in the input counts more.
    Implied,
    /// What is absent does not exist.
    Listed,
    /// Refused, damaged or encrypted. A problem says which.
    Unreadable,
}

/// Why a source holds only a selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Why {
    /// Only some namespaces were listed.
    SomeNamespaces,
    /// The format filters, or drops records when it is full.
    Selective,
    /// `--exclude` left some of its files out.
    Excluded,
}

/// Where objects are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope<'s> {
    Everywhere,
    In(&'s str),
    /// The namespace, and manifests with none, which are taken to be meant for it.
    MeantFor(&'s str),
}

impl<'s> Scope<'s> {
    pub fn namespace(self) -> Option<&'s str> {
        match self {
            Scope::Everywhere => None,
            Scope::In(namespace) | Scope::MeantFor(namespace) => Some(namespace),
        }
    }
}

/// The coverage of one kind in one cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// Across all namespaces.
    pub coverage: Coverage,
    /// Namespaces that are listed, whatever holds for the rest.
    pub listed: BTreeSet<String>,
    /// The namespaces in which files hold an object. If there are any, `Implied` holds only there.
    pub implied: BTreeSet<String>,
    /// Its objects came as the items of a list, not one by one.
    pub came_as_list: bool,
}

impl Listing {
    pub fn of(coverage: Coverage) -> Listing {
        Listing {
            coverage,
            ..Listing::default()
        }
    }

    pub fn coverage_in(&self, scope: Scope) -> Coverage {
        let Some(namespace) = scope.namespace() else {
            return self.coverage;
        };
        if self.listed.contains(namespace) {
            return Coverage::Listed;
        }
        let is_implied = self.implied.is_empty()
            || self.implied.contains(namespace)
            || self.implied.contains("");
        if self.coverage == Coverage::Implied && !is_implied {
            return Coverage::NotGiven;
        }
        self.coverage
    }

    /// Adds what another source of the same cluster shows.
    pub fn merge(&mut self, other: Listing) {
        self.coverage = self.coverage.max(other.coverage);
        self.listed.extend(other.listed);
        self.implied.extend(other.implied);
        self.came_as_list |= other.came_as_list;
    }
}
