//! Which kinds a cluster serves. To anyone but an admin, listing an absent kind looks like a
//! refusal, so this comes first.

use super::failure::Failure;
use super::session::Session;
use crate::families::catalog;
use crate::model::printable::url_word;
use crate::model::{Json, Kind, Kinds};
use futures_util::future::join_all;
use serde_json::Value;
use std::collections::BTreeMap;

pub(super) const AGGREGATED: &str = "\
    application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
    application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,\
    application/json";

/// For each kind that is served, its versions, the preferred first; or why that is unknown.
pub type Served = BTreeMap<Kind, Result<Vec<String>, Failure>>;

/// One version of an API group.
struct Version {
    group: String,
    name: String,
    /// Unknown while its server is down.
    resources: Option<Vec<String>>,
}

/// Looks for the wanted kinds, and for those that decide whether a built-in one is listed.
pub async fn discover(session: &Session, wanted: &Kinds) -> Result<Served, Failure> {
    let lists = wanted
        .iter()
        .flat_map(|kind| catalog::built_in_lists(*kind));
    let mut kinds: Kinds = lists
        .map(|list| list.needed_by)
        .chain(wanted.iter().copied())
        .collect();
    kinds.retain(|kind| !kind.is_built_in());

    let reply = session.get("/apis", AGGREGATED).await?;
    let versions: Vec<Version> = if reply.text("kind") == "APIGroupDiscoveryList" {
        reply.items("items").iter().flat_map(aggregated).collect()
    } else if reply.get("groups").is_some() {
        let is_wanted = |group: &&Value| {
            kinds
                .iter()
                .any(|kind| kind.info().group == group.text("name"))
        };
        let groups = reply.items("groups").iter().filter(is_wanted);
        let asked = join_all(groups.map(|group| one_by_one(session, group))).await;
        asked.into_iter().flatten().collect()
    } else {
        return Err(Failure::NotAnApi);
    };
    Ok(kinds
        .into_iter()
        .filter_map(|kind| Some((kind, versions_of(kind, &versions)?)))
        .collect())
}

/// Nothing, if the kind is known not to be served.
fn versions_of(kind: Kind, all: &[Version]) -> Option<Result<Vec<String>, Failure>> {
    let info = kind.info();
    let of_group = || all.iter().filter(|version| version.group == info.group);
    let (known, unknown): (Vec<String>, Vec<String>) = of_group()
        .filter(|version| {
            version
                .resources
                .iter()
                .flatten()
                .any(|name| name == info.plural)
        })
        .map(|version| version.name.clone())
        .partition(|name| kind.knows_version(name));
    if !known.is_empty() {
        return Some(Ok(known));
    }
    if !unknown.is_empty() {
        return Some(Err(Failure::UnknownVersions(unknown)));
    }
    let stale = of_group().find(|version| version.resources.is_none())?;
    Some(Err(Failure::StaleApi {
        group: info.group,
        version: stale.name.clone(),
    }))
}

fn aggregated(group: &Value) -> impl Iterator<Item = Version> {
    group.items("versions").iter().map(|version| Version {
        group: group.spelt("metadata.name"),
        name: version.spelt("version"),
        resources: (version.text("freshness") != "Stale").then(|| resources(version, "resource")),
    })
}

/// For servers before 1.27.
async fn one_by_one(session: &Session, group: &Value) -> Vec<Version> {
    let mut versions = group.words("versions", "version");
    versions.sort_by_key(|version| *version != group.text("preferredVersion.version"));
    let ask = async |version: &str| {
        let path = format!("/apis/{}/{}", group.text("name"), url_word(version));
        let reply = session.get_json(&path).await;
        Version {
            group: group.spelt("name"),
            name: version.to_owned(),
            resources: reply.ok().map(|reply| resources(&reply, "name")),
        }
    };
    join_all(versions.into_iter().map(ask)).await
}

fn resources(version: &Value, field: &str) -> Vec<String> {
    version
        .words("resources", field)
        .into_iter()
        .map(str::to_owned)
        .collect()
}
