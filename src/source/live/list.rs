//! Lists each wanted kind of one cluster once, side by side and page by page.

use super::ReadOptions;
use super::discovery::{self, Served};
use super::http::{Failure, JSON, Session, collection_url, not_an_api};
use crate::families::catalog;
use crate::families::common::kubernetes::SECRET;
use crate::families::gardener::kinds::CLUSTER;
use crate::model::printable::url_word;
use crate::model::{
    BuiltInList, Coverage, Json, Kind, Kinds, Listing, Origin, Problem, Reach, Why,
};
use crate::source::content::Content;
use crate::source::{ClusterInput, sanitize};
use futures_util::future::join_all;
use indicatif::ProgressBar;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::{BTreeSet, HashSet};

const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
const RESTARTS: usize = 3;

pub async fn cluster(
    session: &Session,
    wanted: &Kinds,
    options: &ReadOptions,
    draft: &mut ClusterInput,
    progress: &ProgressBar,
) -> Result<(), String> {
    let needing = wanted
        .iter()
        .flat_map(|kind| catalog::built_in_lists(*kind).map(|list| list.needed_by));
    let asked: Vec<Kind> = wanted.iter().copied().chain(needing).collect();
    let version = async {
        tokio::time::timeout(
            std::time::Duration::from_secs(3),
            session.get_json("/version"),
        )
        .await
        .ok()?
        .ok()
    };
    let (served, version) = tokio::join!(discovery::discover(session, &asked), version);
    let served = served.map_err(|failure| failure.to_string())?;
    draft.cluster.answered = true;
    draft.cluster.kubernetes_version =
        version.and_then(|version| Some(version.word("gitVersion")?.to_owned()));

    let is_seed = draft.cluster.role.is_some();
    let list = async |kind: Kind| {
        let listed = kind_of(session, kind, &served, options, is_seed).await;
        progress.set_message(format!("{} {}", session.server, kind.resource()));
        Some((kind, listed?))
    };
    let kinds = wanted
        .iter()
        .copied()
        .filter(|kind| kind.info().reach != Reach::Files);
    for (kind, (listing, content)) in join_all(kinds.map(list)).await.into_iter().flatten() {
        draft.cluster.listings.insert(kind, listing);
        draft
            .cluster
            .sources
            .iter_mut()
            .for_each(|source| source.bytes += content.bytes);
        draft.content.absorb(content);
    }
    if let Some(namespace) = &options.scope
        && !draft
            .content
            .objects
            .iter()
            .any(|object| object.namespace == *namespace)
    {
        draft.cluster.has_scope = has_namespace(session, namespace).await;
    }
    Ok(())
}

/// Nothing, if the cluster has no such kind or no use for it.
async fn kind_of(
    session: &Session,
    kind: Kind,
    served: &Served,
    options: &ReadOptions,
    is_seed: bool,
) -> Option<(Listing, Content)> {
    let (versions, selectors): (_, Vec<String>) = if kind.is_built_in() {
        let is_needed =
            |needing: Kind| served.contains_key(&needing) && (!is_seed || needing == CLUSTER);
        let lists = catalog::built_in_lists(kind).filter(|list| is_needed(list.needed_by));
        let selectors: BTreeSet<String> = lists.map(selector).collect();
        if selectors.is_empty() {
            return None;
        }
        (Ok(vec!["v1".to_owned()]), selectors.into_iter().collect())
    } else {
        (served.get(&kind)?.clone(), vec![String::new()])
    };
    let (mut listing, mut content) = (Listing::default(), Content::default());

    let outcome = match versions {
        Ok(versions) => {
            let list = async |namespace: Option<&str>| {
                let lists =
                    join_all(selectors.iter().map(|selector| {
                        any_version(session, kind, &versions, namespace, selector)
                    }))
                    .await;
                lists
                    .into_iter()
                    .try_fold(Content::default(), |mut all, one| {
                        all.absorb(one?);
                        Ok(all)
                    })
            };
            reach(session, kind, options, list, &mut listing, &mut content)
                .await
                .map_err(|why| format!("{} could not be listed: {why}", kind.resource()))
        }
        Err(why) => Err(why),
    };
    if let Err(message) = outcome {
        listing.coverage = Coverage::Unreadable;
        content.problems.push(Problem::new(message).hiding([kind]));
    }
    Some((listing, content))
}

fn selector(list: &BuiltInList) -> String {
    let labels = list
        .labels
        .map(|labels| format!("labelSelector={}", url_word(labels)));
    let fields = list
        .fields
        .map(|fields| format!("fieldSelector={}", url_word(fields)));
    Vec::from_iter(labels.into_iter().chain(fields)).join("&")
}

/// Whether the namespace exists, if the user may know.
async fn has_namespace(session: &Session, namespace: &str) -> Option<bool> {
    match session
        .get(&format!("/api/v1/namespaces/{}", url_word(namespace)), JSON)
        .await
    {
        Ok(_) => Some(true),
        Err(failure) if failure.status() == Some(404) => Some(false),
        Err(_) => None,
    }
}

/// Lists across the cluster or, where that is needless or refused, namespace by namespace.
async fn reach(
    session: &Session,
    kind: Kind,
    options: &ReadOptions,
    list: impl AsyncFn(Option<&str>) -> Result<Content, Failure>,
    listing: &mut Listing,
    content: &mut Content,
) -> Result<(), String> {
    let asked: Vec<&str> = options.namespaces.iter().map(String::as_str).collect();
    let (namespaces, refusal): (BTreeSet<&str>, Option<Failure>) = match kind.info().reach {
        Reach::Only(namespace) => ([namespace].into(), None),
        Reach::Local if !asked.is_empty() => (asked.iter().copied().collect(), None),
        reach => match list(None).await {
            Ok(all) => {
                (listing.coverage, *content) = (Coverage::Listed, all);
                return Ok(());
            }
            Err(failure) if failure.status() == Some(403) && reach != Reach::Cluster => {
                let likely = kind
                    .info()
                    .home
                    .into_iter()
                    .chain([session.namespace.as_str()]);
                (
                    if asked.is_empty() {
                        likely.collect()
                    } else {
                        asked.iter().copied().collect()
                    },
                    Some(failure),
                )
            }
            Err(failure) => return Err(failure.to_string()),
        },
    };
    listing.coverage = Coverage::Partial(Why::SomeNamespaces);
    let mut failed = None;
    for (namespace, listed) in namespaces
        .iter()
        .zip(join_all(namespaces.iter().map(|namespace| list(Some(namespace)))).await)
    {
        match listed {
            Ok(listed) => {
                listing.listed.insert((*namespace).to_owned());
                content.absorb(listed);
            }
            Err(failure) => failed = Some(failure),
        }
    }
    match (refusal, failed) {
        (Some(refusal), _) if asked.is_empty() && !listing.listed.is_empty() => {
            let read = listing
                .listed
                .iter()
                .cloned()
                .collect::<Vec<_>>()
                .join(", ");
            Err(format!(
                "{refusal}. Only {read} was read: if that is all you mean to audit, say so with -n"
            ))
        }
        (Some(failure), Some(_)) | (None, Some(failure)) => Err(failure.to_string()),
        _ => Ok(()),
    }
}

/// With a conversion webhook down, only the stored version can be listed.
async fn any_version(
    session: &Session,
    kind: Kind,
    versions: &[String],
    namespace: Option<&str>,
    selector: &str,
) -> Result<Content, Failure> {
    let mut listed = Err(not_an_api());
    for version in versions {
        listed = pages(session, kind, version, namespace, selector).await;
        if listed.as_ref().err().and_then(Failure::status) != Some(500) {
            break;
        }
    }
    listed
}

#[derive(Deserialize)]
struct Page<'p> {
    #[serde(default)]
    metadata: Value,
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    items: Option<Vec<&'p RawValue>>,
}

pub async fn pages(
    session: &Session,
    kind: Kind,
    version: &str,
    namespace: Option<&str>,
    selector: &str,
) -> Result<Content, Failure> {
    let limit = kind.info().page;
    let first = format!(
        "{}?limit={limit}{}{selector}",
        collection_url(kind, version, namespace),
        if selector.is_empty() { "" } else { "&" }
    );
    let api_version = format!("{}/{version}", kind.info().group)
        .trim_start_matches('/')
        .to_owned();
    let (mut url, mut restarts, mut tokens, mut parsing) =
        (first.clone(), 0, HashSet::new(), Vec::new());
    loop {
        let reply = match session
            .get(&url, if kind == SECRET { METADATA_ONLY } else { JSON })
            .await
        {
            // The token that comes with a 410 would give an inconsistent rest, so the list starts again.
            Err(failure) if failure.status() == Some(410) && restarts < RESTARTS => {
                (url, restarts, tokens, parsing) =
                    (first.clone(), restarts + 1, HashSet::new(), Vec::new());
                continue;
            }
            reply => reply?,
        };
        let token = serde_json::from_slice::<Page>(&reply)
            .map_err(|_| not_an_api())?
            .metadata
            .spelt("continue");
        let api_version = api_version.clone();
        parsing.push(tokio::task::spawn_blocking(move || {
            sanitize_page(&reply, kind, &api_version)
        }));
        if token.is_empty() {
            break;
        }
        url = format!("{first}&continue={}", url_word(&token));
        if !tokens.insert(token) {
            return Err(Failure::Transport(
                "the server sends the same page again and again".into(),
            ));
        }
    }
    let mut content = Content::default();
    for page in parsing {
        content.absorb(page.await.ok().flatten().ok_or_else(|| {
            Failure::Transport(
                "an object in the reply is no JSON object, or is past the nesting limit".into(),
            )
        })?);
    }
    Ok(content)
}

fn sanitize_page(reply: &[u8], kind: Kind, api_version: &str) -> Option<Content> {
    let mut content = Content {
        bytes: reply.len() as u64,
        ..Content::default()
    };
    for item in serde_json::from_slice::<Page>(reply)
        .ok()?
        .items
        .unwrap_or_default()
    {
        let mut value: Value = serde_json::from_str(item.get())
            .ok()
            .filter(Value::is_object)?;
        // The items of built-in and aggregated kinds come without these.
        (value["apiVersion"], value["kind"]) = (api_version.into(), kind.name().into());
        if let Some(sanitized) = sanitize::sanitize(kind, value, Origin::live()) {
            content.problems.extend(sanitized.refusal.map(Problem::new));
            content.objects.push(sanitized.object);
        }
    }
    Some(content)
}
