//! Reads clusters through their API servers.

mod access;
mod credentials;
mod discovery;
mod http;
mod kubeconfig;
mod list;
mod objects;
mod trace;

pub use access::Access;
pub use http::{Failure, Session};
pub use kubeconfig::{Connection, Kubeconfigs, Target};
pub use objects::{Resource, Write};
pub use trace::show_requests;

use super::assemble::{self, ClusterInput};
use super::content::Content;
use crate::families::FollowUp;
use crate::families::common::kubernetes::SECRET;
use crate::model::{Coverage, Kind, Kinds, Listing, Obj, Problem, Source, World};
use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use std::collections::BTreeMap;
use std::time::Duration;

/// How the clusters of one run are read.
pub struct ReadOptions {
    pub side_by_side: usize,
    /// For all of one cluster.
    pub deadline: Duration,
    /// Namespaces that hold all the subjects, for a user who may not list across the cluster.
    pub namespaces: Vec<String>,
    /// `-n`.
    pub scope: Option<String>,
}

/// The open connections, by cluster.
#[derive(Default)]
pub struct Sessions(BTreeMap<String, Session>);

/// Connects to each cluster. Credential plugins run here, one at a time, before anything else draws on the terminal.
pub async fn connect(
    targets: Vec<Target>,
    side_by_side: usize,
) -> Vec<(Target, Result<Session, String>)> {
    let connect = async |target: Target| {
        let session = Session::open(&target).await;
        (target, session)
    };
    stream::iter(targets)
        .map(connect)
        .buffered(side_by_side)
        .collect()
        .await
}

pub async fn read(
    connected: Vec<(Target, Result<Session, String>)>,
    wanted: &Kinds,
    options: &ReadOptions,
    progress: &ProgressBar,
) -> (Vec<ClusterInput>, Sessions) {
    let read = async |(position, (target, session)): (usize, (Target, Result<Session, String>))| {
        let wanted: Kinds = wanted
            .iter()
            .copied()
            .filter(|kind| target.may_have(*kind))
            .collect();
        let place = session
            .as_ref()
            .map(|session| session.server.clone())
            .unwrap_or_default();
        let mut draft = ClusterInput::new(
            &target.name,
            Source {
                format: "live".into(),
                place,
                is_live: true,
                ..Source::default()
            },
            Content::default(),
        );
        (draft.cluster.role, draft.cluster.context) = (target.role, target.context.clone());
        let outcome = match &session {
            Ok(session) => {
                let late = format!(
                    "it was not read within {} s (raise --cluster-timeout)",
                    options.deadline.as_secs()
                );
                tokio::time::timeout(
                    options.deadline,
                    list::cluster(session, &wanted, options, &mut draft, progress),
                )
                .await
                .unwrap_or(Err(late))
            }
            Err(why) => Err(why.clone()),
        };
        if let Err(why) = outcome {
            let unreadable = |kind: &Kind| (*kind, Listing::of(Coverage::Unreadable));
            draft.cluster.listings = wanted.iter().map(unreadable).collect();
            draft.content.problems.push(Problem::new(why));
        }
        progress.inc(1);
        (
            position,
            draft,
            session.ok().map(|session| (target.name, session)),
        )
    };
    // Unordered, so that a cluster that is down holds up no other.
    let mut done: Vec<_> = stream::iter(connected.into_iter().enumerate())
        .map(read)
        .buffer_unordered(options.side_by_side)
        .collect()
        .await;
    done.sort_by_key(|(position, ..)| *position);
    let (drafts, sessions): (Vec<ClusterInput>, Vec<_>) = done
        .into_iter()
        .map(|(_, draft, session)| (draft, session))
        .unzip();
    (drafts, Sessions(sessions.into_iter().flatten().collect()))
}

impl Sessions {
    pub fn get(&self, cluster: &str) -> Option<&Session> {
        self.0.get(cluster)
    }

    /// Lists the metadata of the persisted Secrets in each `(cluster, namespace)`. They are optional evidence.
    pub async fn add_secrets(&self, world: &mut World, places: Vec<FollowUp>) {
        let list = async |FollowUp {
                              cluster,
                              kind,
                              namespace,
                          }| {
            let session = self.get(&cluster)?;
            Some((
                list::pages(
                    session,
                    kind,
                    "v1",
                    Some(&namespace),
                    "labelSelector=persist%3Dtrue",
                )
                .await,
                cluster,
                namespace,
            ))
        };
        let mut lists = stream::iter(places).map(list).buffered(8);
        while let Some(listed) = lists.next().await {
            match listed {
                Some((Ok(content), cluster, namespace)) => {
                    assemble::extend(world, &cluster, SECRET, &namespace, content.objects)
                }
                Some((Err(failure), cluster, _)) => {
                    let why = failure
                        .status()
                        .map_or_else(|| failure.to_string(), |status| format!("HTTP {status}"));
                    let note = format!(
                        "{cluster}: Secrets could not be listed ({why}), so ShootStates are checked for the essential secrets only"
                    );
                    if !world.notes.contains(&note) {
                        world.notes.push(note);
                    }
                    if failure.status().is_none() {
                        return;
                    }
                }
                None => {}
            }
        }
    }

    /// Reads the object again, or with `neighbours` all of its kind in its namespace.
    pub async fn refresh(
        &self,
        world: &mut World,
        object: &Obj,
        neighbours: bool,
    ) -> Result<(), Failure> {
        let Some(session) = self
            .get(&object.cluster)
            .filter(|_| object.origin.is_live())
        else {
            return Ok(());
        };
        if neighbours {
            let content = list::pages(
                session,
                object.kind,
                object.version(),
                Some(&object.namespace),
                "",
            )
            .await?;
            assemble::extend(
                world,
                &object.cluster,
                object.kind,
                &object.namespace,
                content.objects,
            );
            return Ok(());
        }
        match session.get_json(&http::object_url(object)).await {
            Ok(reply) => super::sanitize_reply(object, reply)
                .into_iter()
                .for_each(|fresh| world.put(fresh)),
            Err(failure) if failure.status() == Some(404) => {
                world
                    .cluster_mut(&object.cluster)
                    .into_iter()
                    .for_each(|cluster| {
                        cluster.forget(object.kind, |other| other.key() == object.key())
                    });
            }
            Err(failure) => return Err(failure),
        }
        Ok(())
    }
}
