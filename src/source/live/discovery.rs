//! Which kinds a cluster serves. To anyone but an admin, listing an absent kind looks like a refusal, so this comes first.

use super::http::{Failure, Session, not_an_api};
use crate::model::printable::url_word;
use crate::model::{Json, Kind};
use futures_util::future::join_all;
use serde_json::Value;
use std::collections::BTreeMap;

const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
                          application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";

/// For each kind that is served, its versions, the preferred first; or why that is unknown.
pub type Served = BTreeMap<Kind, Result<Vec<String>, String>>;

/// One version of a group: its resources, unless its server is down.
type Version = (String, Option<Vec<String>>);

pub async fn discover(session: &Session, kinds: &[Kind]) -> Result<Served, Failure> {
    let reply: Value = serde_json::from_slice(&session.get("/apis", AGGREGATED).await?)
        .map_err(|_| not_an_api())?;
    let is_wanted = |name: &str| {
        kinds
            .iter()
            .any(|kind| !kind.is_built_in() && kind.info().group == name)
    };
    let groups: Vec<(&str, Vec<Version>)> = if reply.text("kind") == "APIGroupDiscoveryList" {
        reply
            .items("items")
            .iter()
            .map(|group| {
                (
                    group.text("metadata.name"),
                    group.items("versions").iter().map(aggregated).collect(),
                )
            })
            .collect()
    } else if reply.get("groups").is_some() {
        let wanted = reply
            .items("groups")
            .iter()
            .filter(|group| is_wanted(group.text("name")));
        join_all(wanted.map(async |group| (group.text("name"), one_by_one(session, group).await)))
            .await
    } else {
        return Err(not_an_api());
    };

    let mut served = Served::new();
    for kind in kinds.iter().filter(|kind| !kind.is_built_in()) {
        let versions = groups
            .iter()
            .filter(|(name, _)| *name == kind.info().group)
            .flat_map(|(_, versions)| versions);
        let has_kind = |(_, resources): &&Version| {
            resources
                .iter()
                .flatten()
                .any(|resource| resource == kind.info().plural)
        };
        let names: Vec<String> = versions
            .clone()
            .filter(has_kind)
            .map(|(name, _)| name.clone())
            .collect();
        let known: Vec<String> = names
            .iter()
            .filter(|name| kind.knows_version(name))
            .cloned()
            .collect();
        if !known.is_empty() {
            served.insert(*kind, Ok(known));
        } else if !names.is_empty() {
            let why = format!(
                "{} are served only as {}, which this release does not know",
                kind.resource(),
                names.join(", ")
            );
            served.insert(*kind, Err(why));
        } else if let Some((name, _)) = versions.clone().find(|(_, resources)| resources.is_none())
        {
            served.insert(
                *kind,
                Err(format!(
                    "the API {}/{name} is unavailable (its discovery is stale or fails)",
                    kind.info().group
                )),
            );
        }
    }
    Ok(served)
}

fn aggregated(version: &Value) -> Version {
    let resources = version
        .words("resources", "resource")
        .into_iter()
        .map(str::to_owned)
        .collect();
    (
        version.spelt("version"),
        (version.text("freshness") != "Stale").then_some(resources),
    )
}

/// For servers before 1.27.
async fn one_by_one(session: &Session, group: &Value) -> Vec<Version> {
    let mut versions = group.words("versions", "version");
    versions.sort_by_key(|version| *version != group.text("preferredVersion.version"));
    let ask = async |version: &str| {
        let reply = session
            .get_json(&format!(
                "/apis/{}/{}",
                group.text("name"),
                url_word(version)
            ))
            .await;
        (
            version.to_owned(),
            reply.ok().map(|reply| {
                reply
                    .words("resources", "name")
                    .into_iter()
                    .map(str::to_owned)
                    .collect()
            }),
        )
    };
    join_all(versions.into_iter().map(ask)).await
}
