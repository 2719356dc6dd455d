//! Lists each wanted kind of one cluster once, side by side, as widely as the user's rights allow.

use super::discovery::Served;
use super::failure::Failure;
use super::options::ReadOptions;
use super::pages::{self, Query, Selector};
use super::refusals::{self, Refusal};
use super::session::Session;
use crate::families::catalog;
use crate::families::gardener::kinds::CLUSTER;
use crate::model::{Coverage, Json, Kind, Kinds, Listing, Reach, Why};
use crate::source::ClusterInput;
use crate::source::content::Content;
use futures_util::future::join_all;
use indicatif::ProgressBar;
use kube::core::Request;
use kube::core::params::GetParams;
use std::collections::BTreeSet;
use std::time::Duration;

/// The version is only shown, so it is not worth a long wait.
const VERSION_WAIT: Duration = Duration::from_secs(3);

/// What came of listing one kind.
#[derive(Default)]
struct Listed {
    listing: Listing,
    content: Content,
    refusal: Option<Refusal>,
}

impl Listed {
    fn refused(failure: Failure) -> Listed {
        Listed {
            refusal: Some(failure.into()),
            ..Listed::default()
        }
    }
}

pub async fn cluster(
    session: &Session,
    wanted: &Kinds,
    served: &Served,
    options: &ReadOptions,
    input: &mut ClusterInput,
    progress: &ProgressBar,
) {
    let is_seed = input.cluster.role.is_some();
    let list = async |kind: Kind| {
        let listed = match Lists::of(session, options, kind, served, is_seed)? {
            Ok(lists) => lists.run().await,
            Err(failure) => Listed::refused(failure),
        };
        progress.set_message(format!("{} {}", session.server, kind.resource()));
        Some((kind, listed))
    };
    let kinds = wanted
        .iter()
        .copied()
        .filter(|kind| kind.info().reach != Reach::Files);
    let (lists, version) = tokio::join!(join_all(kinds.map(list)), version(session));
    input.cluster.kubernetes_version = version;
    record(lists.into_iter().flatten().collect(), input);

    if let Some(namespace) = &options.scope
        && !input
            .content
            .objects
            .iter()
            .any(|object| object.namespace == *namespace)
    {
        input.cluster.has_scope = has_namespace(session, namespace).await;
    }
}

fn record(lists: Vec<(Kind, Listed)>, input: &mut ClusterInput) {
    let is_all_refused = lists.iter().all(|(_, listed)| listed.refusal.is_some());
    let mut refused = Vec::new();
    for (kind, mut listed) in lists {
        if let Some(refusal) = listed.refusal {
            listed.listing.coverage = Coverage::Unreadable;
            refused.push((kind, refusal));
        }
        input.cluster.listings.insert(kind, listed.listing);
        for source in &mut input.cluster.sources {
            source.bytes += listed.content.bytes;
        }
        input.content.absorb(listed.content);
    }
    input
        .content
        .problems
        .extend(refusals::problems(refused, is_all_refused));
}

async fn version(session: &Session) -> Option<String> {
    let reply = tokio::time::timeout(VERSION_WAIT, session.get_json("/version")).await;
    reply.ok()?.ok()?.word("gitVersion").map(str::to_owned)
}

/// Whether the namespace exists, if the user may know.
async fn has_namespace(session: &Session, namespace: &str) -> Option<bool> {
    let request = Request::new("/api/v1/namespaces").get(namespace, &GetParams::default());
    match session.json(request).await {
        Ok(_) => Some(true),
        Err(failure) if failure.status() == Some(404) => Some(false),
        Err(_) => None,
    }
}

/// The lists that one kind needs.
struct Lists<'l> {
    session: &'l Session,
    options: &'l ReadOptions,
    kind: Kind,
    /// The preferred first.
    versions: Vec<String>,
    selectors: BTreeSet<Selector>,
}

impl<'l> Lists<'l> {
    /// Nothing, if the cluster has no such kind or no use for it.
    fn of(
        session: &'l Session,
        options: &'l ReadOptions,
        kind: Kind,
        served: &Served,
        is_seed: bool,
    ) -> Option<Result<Lists<'l>, Failure>> {
        let lists = |versions, selectors| Lists {
            session,
            options,
            kind,
            versions,
            selectors,
        };
        if !kind.is_built_in() {
            let versions = served.get(&kind)?.clone();
            return Some(versions.map(|versions| lists(versions, [Selector::default()].into())));
        }
        let selectors: BTreeSet<Selector> = catalog::built_in_lists(kind)
            .filter(|list| served.contains_key(&list.needed_by))
            .filter(|list| !is_seed || list.needed_by == CLUSTER)
            .map(|list| Selector {
                labels: list.labels,
                fields: list.fields,
            })
            .collect();
        if selectors.is_empty() {
            return None;
        }
        Some(Ok(lists(vec!["v1".to_owned()], selectors)))
    }

    /// Lists across the cluster or, where that is needless or refused, namespace by namespace.
    async fn run(&self) -> Listed {
        let info = self.kind.info();
        let asked: BTreeSet<&str> = self.options.namespaces.iter().map(String::as_str).collect();
        match info.reach {
            Reach::Only(namespace) => return self.in_each([namespace].into()).await,
            Reach::Local if !asked.is_empty() => return self.in_each(asked).await,
            _ => {}
        }
        let denial = match self.within("").await {
            Ok(content) => {
                return Listed {
                    listing: Listing::of(Coverage::Listed),
                    content,
                    refusal: None,
                };
            }
            Err(failure) if failure.status() == Some(403) && info.reach != Reach::Cluster => {
                failure
            }
            Err(failure) => return Listed::refused(failure),
        };
        if !asked.is_empty() {
            let mut listed = self.in_each(asked).await;
            if listed.refusal.is_some() {
                listed.refusal = Some(denial.into());
            }
            return listed;
        }
        // Nobody has said that these namespaces are all that matters, so the denial stands.
        let likely = info
            .home
            .into_iter()
            .chain([self.session.namespace.as_str()]);
        let mut listed = self.in_each(likely.collect()).await;
        listed.refusal = Some(Refusal {
            failure: denial,
            read_instead: listed.listing.listed.iter().cloned().collect(),
        });
        listed
    }

    async fn in_each(&self, namespaces: BTreeSet<&str>) -> Listed {
        let mut listed = Listed {
            listing: Listing::of(Coverage::Partial(Why::SomeNamespaces)),
            ..Listed::default()
        };
        let outcomes = join_all(namespaces.iter().map(|namespace| self.within(namespace))).await;
        for (namespace, outcome) in namespaces.into_iter().zip(outcomes) {
            match outcome {
                Ok(content) => {
                    listed.listing.listed.insert(namespace.to_owned());
                    listed.content.absorb(content);
                }
                Err(failure) => listed.refusal = Some(failure.into()),
            }
        }
        listed
    }

    /// An empty namespace is the whole cluster.
    async fn within(&self, namespace: &str) -> Result<Content, Failure> {
        let lists = self
            .selectors
            .iter()
            .map(|selector| self.in_any_version(namespace, *selector));
        let mut all = Content::default();
        for content in join_all(lists).await {
            all.absorb(content?);
        }
        Ok(all)
    }

    /// With a conversion webhook down, only the stored version can be listed.
    async fn in_any_version(
        &self,
        namespace: &str,
        selector: Selector,
    ) -> Result<Content, Failure> {
        let mut last = Failure::NotAnApi;
        for version in &self.versions {
            let query = Query {
                kind: self.kind,
                version,
                namespace,
                selector,
                extras: &self.options.extras,
            };
            match pages::list(self.session, &query).await {
                Err(failure) if failure.status() == Some(500) => last = failure,
                outcome => return outcome,
            }
        }
        Err(last)
    }
}
