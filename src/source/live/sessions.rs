//! The connections that stay open after the first reading, and the later readings on them.

use super::failure::Failure;
use super::pages::{self, Query, Selector};
use super::session::Session;
use crate::families::FollowUp;
use crate::model::{Obj, World};
use crate::source::content::Content;
use crate::source::{Extras, assemble, sanitize_reply};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use std::collections::BTreeMap;
use std::time::Duration;

const PERSISTED: Selector = Selector {
    labels: Some("persist=true"),
    fields: None,
};
const NAMESPACES_AT_ONCE: usize = 8;

/// The open connections, by cluster.
#[derive(Default)]
pub struct Sessions {
    open: BTreeMap<String, Session>,
    extras: Extras,
}

/// What came of the second round on one cluster.
#[derive(Default)]
struct Round<'r> {
    listed: Vec<(&'r FollowUp, Content)>,
    first_failure: Option<Failure>,
}

impl Sessions {
    pub(super) fn new(open: BTreeMap<String, Session>, extras: Extras) -> Sessions {
        Sessions { open, extras }
    }

    pub fn get(&self, cluster: &str) -> Option<&Session> {
        self.open.get(cluster)
    }

    /// Lists the metadata of the persisted Secrets in each place. They are optional evidence, and
    /// `so` says what follows if they cannot be listed.
    pub async fn add_secrets(&self, world: &mut World, places: Vec<FollowUp>, so: &str) {
        let rounds = self.open.iter().map(|(cluster, session)| {
            let own = places.iter().filter(|place| place.cluster == *cluster);
            self.second_round(session, own.collect())
        });
        for (cluster, round) in self.open.keys().zip(join_all(rounds).await) {
            for (place, content) in round.listed {
                assemble::extend(
                    world,
                    cluster,
                    place.kind,
                    &place.namespace,
                    content.objects,
                );
            }
            let Some(failure) = round.first_failure else {
                continue;
            };
            let why = match failure {
                Failure::Forbidden(_) => Failure::Forbidden(String::new()),
                other => other,
            };
            world.notes.push(format!(
                "{cluster}: Secrets could not be listed, so {so}: {why}"
            ));
        }
    }

    async fn second_round<'r>(&self, session: &Session, places: Vec<&'r FollowUp>) -> Round<'r> {
        let list = async |place: &'r FollowUp| {
            let query = Query {
                kind: place.kind,
                version: "v1",
                namespace: &place.namespace,
                selector: PERSISTED,
                extras: &self.extras,
            };
            (place, pages::list(session, &query).await)
        };
        let mut round = Round::default();
        let all = async {
            let mut lists = stream::iter(places).map(list).buffered(NAMESPACES_AT_ONCE);
            while let Some((place, outcome)) = lists.next().await {
                match outcome {
                    Ok(content) => round.listed.push((place, content)),
                    // Rights differ from one namespace to the next. A dead route does not.
                    Err(failure) if failure.status().is_some() => {
                        round.first_failure.get_or_insert(failure);
                    }
                    Err(failure) => return Err(failure),
                }
            }
            Ok(())
        };
        if let Err(failure) = session.in_time(Duration::ZERO, all).await {
            round.first_failure = Some(failure);
        }
        round
    }

    /// Reads the object again, or with `neighbours` all of its kind in its namespace.
    pub async fn refresh(
        &self,
        world: &mut World,
        object: &Obj,
        neighbours: bool,
    ) -> Result<(), Failure> {
        let Some(session) = self.get(&object.cluster) else {
            return Ok(());
        };
        if !object.origin.is_live() {
            return Ok(());
        }
        if neighbours {
            let query = Query {
                kind: object.kind,
                version: object.version(),
                namespace: &object.namespace,
                selector: Selector::default(),
                extras: &self.extras,
            };
            let content = session
                .in_time(Duration::ZERO, pages::list(session, &query))
                .await?;
            assemble::extend(
                world,
                &object.cluster,
                object.kind,
                &object.namespace,
                content.objects,
            );
        } else if let Some(reply) = session.present(object).await? {
            if let Some(fresh) = sanitize_reply(object, reply) {
                world.put(fresh);
            }
        } else if let Some(cluster) = world.cluster_mut(&object.cluster) {
            cluster.forget(object.kind, |other| other.key() == object.key());
        }
        Ok(())
    }
}
