//! One master's two descriptions, once a strategy has brought them into step.

use crate::compare::conversion::Written;
use crate::compare::mapping::Side;
use crate::families::common::machine_api::set;
use crate::families::mapi::controller::installer::Manifests;
use crate::families::mapi::controller::pair::Pair;
use crate::families::mapi::mapping::{CAPI, Context, Link, MAPI};
use crate::model::{Assume, Known, Partial};

/// Which way the values go.
#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    ToCapi,
    ToMapi,
    KeepEdits,
}

impl Strategy {
    pub const fn name(self) -> &'static str {
        match self {
            Strategy::ToCapi => "sync-to-capi",
            Strategy::ToMapi => "sync-to-mapi",
            Strategy::KeepEdits => "keep-edits",
        }
    }

    /// The one that keeps every edit of this pair. None if nothing differs.
    pub fn natural(pair: &Pair, context: &Context) -> Option<Strategy> {
        let mut targets = pair
            .differing
            .iter()
            .map(|link| Strategy::KeepEdits.target(pair, link, context));
        let first = targets.next()?;
        if targets.any(|target| target != first) {
            return Some(Strategy::KeepEdits);
        }
        Some(if first == CAPI {
            Strategy::ToCapi
        } else {
            Strategy::ToMapi
        })
    }

    /// The side that is written.
    fn target(self, pair: &Pair, link: &Link, context: &Context) -> Side {
        let is_edited = |side| was_edited(pair, link, side, context);
        match self {
            Strategy::ToMapi => MAPI,
            Strategy::KeepEdits if is_edited(CAPI) && !is_edited(MAPI) => MAPI,
            _ => CAPI,
        }
    }
}

fn was_edited(pair: &Pair, link: &Link, side: Side, context: &Context) -> bool {
    let edited = pair.was_edited(link, side, context);
    edited.or_assume(
        true,
        "a known value that stands where a mask was saved is an edit",
    )
}

/// A pair after a strategy has been carried out on it.
pub struct Synced<'m, 'w> {
    pub pair: &'m Pair<'w>,
    pub mapi: Partial,
    pub capi: Partial,
    /// The rows that still differ.
    pub left_out: Vec<&'static str>,
    pub overwrites_edit: bool,
}

impl<'m, 'w> Synced<'m, 'w> {
    pub fn of(manifests: &Manifests, pair: &'m Pair<'w>, strategy: Strategy) -> Synced<'m, 'w> {
        let context = &manifests.context;
        let mut synced = Synced {
            pair,
            mapi: pair.mapi.clone(),
            capi: pair.capi.clone(),
            left_out: Vec::new(),
            overwrites_edit: false,
        };
        for link in &pair.differing {
            let to = strategy.target(pair, link, context);
            let written = if to == CAPI {
                link.carry(pair.document(MAPI), &mut synced.capi, context)
            } else {
                synced.carry_to_mapi(manifests, link)
            };
            synced.overwrites_edit |= written.is_ok() && was_edited(pair, link, to, context);
        }
        // A row that cannot be written may still follow another, as the zone follows the subnet.
        for link in &pair.differing {
            if synced.agrees(link, context) != Ok(true) {
                synced.left_out.push(link.row.name());
            }
        }
        synced
    }

    pub fn agrees(&self, link: &Link, context: &Context) -> Known<bool> {
        link.agree((MAPI, &self.mapi), (CAPI, &self.capi), context)
    }

    /// The operator tells `iops: 0` from no `iops`. So where the template or another master already
    /// has the value, it is spelt as it is there.
    fn carry_to_mapi(&mut self, manifests: &Manifests, link: &Link) -> Written {
        let (capi, context) = (self.pair.document(CAPI), &manifests.context);
        link.carry(capi, &mut self.mapi, context)?;
        if link.row.varies || link.place(MAPI).read(&self.mapi.value).is_array() {
            return Ok(());
        }
        let template = template_of(manifests).or_assume(None, "it only lends a spelling");
        let masters = manifests.pairs.iter().map(|other| &other.mapi);
        let own_dropped = link.dropped((MAPI, &self.mapi), context);
        let model = template.iter().chain(masters).find(|model| {
            link.agree((MAPI, model), capi, context) == Ok(true)
                && link.dropped((MAPI, model), context) == own_dropped
        });
        if let Some(model) = model {
            link.copy(MAPI, model, &mut self.mapi);
        }
        Ok(())
    }
}

/// The provider spec of the ControlPlaneMachineSet, if that is among the manifests.
pub fn template_of(manifests: &Manifests) -> Known<Option<Partial>> {
    match manifests.set.clone()? {
        Some(set) => set.get(set::PROVIDER_SPEC),
        None => Ok(None),
    }
}
