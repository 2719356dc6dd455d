//! One object in two worlds, and what it means that one of them lacks it.

use crate::compare::changes::Policy;
use crate::model::{Both, Cluster, Era, Kind, Known, Missing, Scope, View, meta};

/// An object, and the one that stands for it in the other world.
#[derive(Clone)]
pub struct Counterparts<'w> {
    /// `Ok(None)` is "known not to exist". A view may be of a copy inside another object.
    pub sides: Both<Known<Option<View<'w>>>>,
    /// What the views are, which for a copy is not its holder's kind.
    pub kind: Kind,
    pub policy: &'static Policy,
    /// More places to ignore, in this one pair.
    pub noise: &'static [&'static str],
    /// It is no change of its own: a machine that came or went, or a part of a larger whole.
    pub is_told_elsewhere: bool,
}

/// Fails unless an object of this kind that the cluster lacks there does not exist.
pub fn shows_absence(cluster: &Cluster, kind: Kind, namespace: &str) -> Known<()> {
    cluster.covers(kind, Scope::In(namespace))?;
    match cluster
        .fragments
        .iter()
        .find(|fragment| fragment.kind == kind)
    {
        Some(fragment) => Err(Missing::Fragment(Box::new(fragment.clone()))),
        None => Ok(()),
    }
}

impl<'w> Counterparts<'w> {
    pub fn new(
        kind: Kind,
        policy: &'static Policy,
        sides: Both<Known<Option<View<'w>>>>,
    ) -> Counterparts<'w> {
        Counterparts {
            sides,
            kind,
            policy,
            noise: &[],
            is_told_elsewhere: false,
        }
    }

    /// Pairs objects by namespace and name. For one that is left, `is_absent` gets the era that
    /// lacks it, and fails unless it does not exist there.
    pub fn of(
        kind: Kind,
        policy: &'static Policy,
        mut views: Both<Vec<View<'w>>>,
        is_absent: impl Fn(Era, View<'w>) -> Known<()>,
    ) -> Vec<Counterparts<'w>> {
        let mut pairs = views.take_pairs(|_, view| Some((view.namespace(), view.name())));
        // A manifest may name no namespace, and a tool may have masked it.
        for loose in Era::BOTH {
            pairs.extend(views.take_pairs(|era, view| {
                (era != loose || view.namespace().is_empty()).then(|| view.name())
            }));
        }
        let paired = pairs
            .into_iter()
            .map(|pair| pair.map(|view| Ok(Some(view))));
        let mut all: Vec<_> = paired.collect();
        let masked_name = views.as_ref().map(|views| {
            let mut names = views.iter().map(|view| view.get(meta::NAME));
            names.find_map(Result::err)
        });
        for holder in Era::BOTH {
            for view in views.of(holder) {
                all.push(Both::from_fn(|era| {
                    if era == holder {
                        return Ok(Some(*view));
                    }
                    is_absent(era, *view)?;
                    view.get(meta::NAME)?;
                    masked_name.of(era).clone().map_or(Ok(None), Err)
                }));
            }
        }
        let make = |sides| Counterparts::new(kind, policy, sides);
        all.into_iter().map(make).collect()
    }

    /// The objects of a kind in one cluster. `is_counted` fails where the input counts more of them.
    pub fn in_cluster(
        clusters: Both<&'w Cluster>,
        kind: Kind,
        policy: &'static Policy,
        is_counted: impl Fn(Era, View<'w>) -> Known<()>,
    ) -> Vec<Counterparts<'w>> {
        let views = clusters.map(|cluster| {
            let seen = cluster.seen(kind, Scope::Everywhere);
            let mut views = seen.or_assume_all("absence is asked about for each object");
            views.retain(|view| {
                clusters.old.in_scope(view.namespace()) && clusters.new.in_scope(view.namespace())
            });
            views
        });
        Counterparts::of(kind, policy, views, |era, view| {
            shows_absence(clusters.of(era), kind, view.namespace())?;
            is_counted(era, view)
        })
    }

    /// The same for a kind that nothing counts.
    pub fn listed_in(
        clusters: Both<&'w Cluster>,
        kind: Kind,
        policy: &'static Policy,
    ) -> Vec<Counterparts<'w>> {
        Counterparts::in_cluster(clusters, kind, policy, |_, _| Ok(()))
    }

    /// What the input holds of it on one side.
    pub fn held(&self, era: Era) -> Option<View<'w>> {
        *self.sides.of(era).as_ref().ok()?
    }

    pub fn both(&self) -> Option<Both<View<'w>>> {
        Some(Both {
            old: self.held(Era::Old)?,
            new: self.held(Era::New)?,
        })
    }

    /// The new object, or else the old.
    pub fn latest(&self) -> Option<View<'w>> {
        self.held(Era::New).or(self.held(Era::Old))
    }
}
