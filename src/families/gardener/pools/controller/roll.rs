//! Whether one pool hashes otherwise than another, and which leaves make it so.

use super::pair::Pair;
use crate::families::gardener::kinds::{azure_config, azure_zone};
use crate::families::gardener::pools::hash::config::VIRTUAL_CAPACITY;
use crate::families::gardener::pools::hash::ingredient::{Ingredient, Topic};
use crate::families::gardener::pools::hash::{key, providers};
use crate::families::gardener::pools::kinds::any_pool;
use crate::families::gardener::pools::pool::{Form, Pool};
use crate::families::gardener::pools::scheme::{OTHER_PROVIDER, Scheme};
use crate::families::gardener::pools::setting::{Setting, paths};
use crate::model::{Difference, Known, Missing, Need, Path};

const OTHER_FIELD: Need = Need {
    what: "what Gardener does when this field of a pool changes is not modelled",
    how: "Try the edit on a shoot that can be spared.",
};
const ABRIDGED_IMAGE: Need = Need {
    what: "Gardener completes the image's version from the CloudProfile, \
           so it may or may not be the one that runs",
    how: "Give all three parts of the version.",
};
const OMITTED_VERSION: Need = Need {
    what: "Gardener takes an omitted Kubernetes version from the CloudProfile, \
           so it may or may not be the minor that runs",
    how: "Give the version, or add the CloudProfile to the state.",
};

/// An edit whose effect is not known.
pub struct Doubt {
    pub because: Vec<Path>,
    pub missing: Missing,
}

/// What changes a pool's hash. On an in-place pool, that drains the nodes instead of replacing them.
#[derive(Default)]
pub struct Roll {
    /// In every zone.
    pub everywhere: Vec<Difference>,
    /// The positions of the zones that get a subnet of their own, and what says so.
    pub new_subnets: Vec<(usize, Difference)>,
    pub doubts: Vec<Doubt>,
    /// `providerConfig` or `dataVolumes` differ, so the extension's version matters.
    pub rests_on_extension: bool,
}

impl Roll {
    pub fn of(pair: Pair, scheme: &Scheme) -> Roll {
        let mut roll = Roll::default();
        if let Err(missing) = roll.compare(pair, scheme) {
            roll.doubt([], missing);
        }
        roll
    }

    pub fn differences(&self) -> Vec<Difference> {
        let subnets = self.new_subnets.iter().map(|(_, difference)| difference);
        self.everywhere.iter().chain(subnets).cloned().collect()
    }

    pub fn is_due(&self) -> bool {
        !(self.everywhere.is_empty() && self.new_subnets.is_empty())
    }

    pub fn reaches(&self, zone: usize) -> bool {
        !self.everywhere.is_empty() || self.new_subnets.iter().any(|(own, _)| *own == zone)
    }

    /// Fails if nothing is known to roll the pool, and something may.
    pub fn is_certainly_due(&self) -> Known<bool> {
        match self.doubts.first() {
            Some(doubt) if !self.is_due() => Err(doubt.missing.clone()),
            _ => Ok(self.is_due()),
        }
    }

    fn doubt(&mut self, because: impl IntoIterator<Item = Path>, missing: Missing) {
        let because = because.into_iter().collect();
        self.doubts.push(Doubt { because, missing });
    }

    fn doubt_if_changed(&mut self, changes: Known<Vec<Difference>>, why: impl Fn() -> Missing) {
        match changes {
            Ok(changes) if changes.is_empty() => {}
            Ok(changes) => self.doubt(paths(&changes), why()),
            Err(missing) => self.doubt([], missing),
        }
    }

    fn compare(&mut self, pair: Pair, scheme: &Scheme) -> Known<()> {
        let provider = providers::of(pair.new)?;
        let (own, added) = if pair.new.is_in_place()? {
            (key::IN_PLACE, provider.map(|provider| provider.in_place))
        } else {
            (key::ROLLING, provider.map(|provider| provider.rolling))
        };
        let form = self.config_form(pair, scheme);
        let (old, new) = (
            pair.old.in_form(form.unwrap_or(Form::Current)),
            pair.new.in_form(form.unwrap_or(Form::Current)),
        );
        let pair = Pair {
            old: &old,
            new: &new,
            ..pair
        };
        let mut unexplained = None;
        for ingredient in own.iter().chain(added.unwrap_or_default()) {
            if ingredient.topic == Topic::ProviderData && form.is_none() {
                continue;
            }
            match self.add(ingredient, pair, scheme) {
                Ok(whole) => unexplained = unexplained.or(whole),
                Err(missing) => self.doubt([], missing),
            }
        }
        if self.everywhere.is_empty() {
            self.everywhere.extend(unexplained);
        }
        self.doubt_other_fields(pair);
        match provider {
            Some(provider) if provider.names_zones => self.add_subnets(pair),
            Some(_) => Ok(()),
            None => {
                self.doubt_provider_fields(pair);
                Ok(())
            }
        }
    }

    /// The form in which to compare `providerConfig` and `dataVolumes`, if they need to be and can.
    fn config_form(&mut self, pair: Pair, scheme: &Scheme) -> Option<Form> {
        let places = [Pool::config, Pool::data_volumes];
        if places.iter().all(|place| pair.is_alike(*place)) {
            return None;
        }
        self.rests_on_extension = true;
        match &scheme.config {
            Ok(form) => Some(*form),
            Err(missing) => {
                let edited = places.into_iter().filter(|place| !pair.is_alike(*place));
                self.doubt(edited.map(|place| place(pair.new).path()), missing.clone());
                None
            }
        }
    }

    /// Returns the whole ingredient if it differs although none of its leaves does.
    fn add(
        &mut self,
        ingredient: &Ingredient,
        pair: Pair,
        scheme: &Scheme,
    ) -> Known<Option<Difference>> {
        let (old, new) = match ((ingredient.read)(pair.old), (ingredient.read)(pair.new)) {
            (Err(old), Err(new)) if pair.is_unedited && old == new => return Ok(None),
            (old, new) => (old?, new?),
        };
        if old.items == new.items {
            return Ok(None);
        }
        let mut changes = old.changes_to(&new)?;
        if pair.new.form == Form::Current {
            let unhashed = pair.new.config().path().join(VIRTUAL_CAPACITY);
            changes.retain(|change| !change.path.starts_with(&unhashed));
        }
        match (ingredient.topic, &scheme.kubelet) {
            (Topic::Kubelet, Err(missing)) => self.doubt(paths(&changes), missing.clone()),
            (Topic::Version, _) if new.items.is_empty() => {
                self.doubt(paths(&changes), OMITTED_VERSION.missing());
            }
            (Topic::Image, _) if pair.has_open_image => {
                self.doubt(paths(&changes), ABRIDGED_IMAGE.missing());
            }
            _ if changes.is_empty() => return old.replaced_by(&new).map(Some),
            _ => self.everywhere.extend(changes),
        }
        Ok(None)
    }

    /// When Azure's one subnet becomes one for each zone, only the zone with its range keeps it.
    fn add_subnets(&mut self, pair: Pair) -> Known<()> {
        let (old, new) = (pair.old.shoot.infrastructure, pair.new.shoot.infrastructure);
        if (pair.is_unedited && old.is_same_place(new)) || pair.new.is_in_place()? {
            return Ok(());
        }
        let (Some(old), Some(new)) = (old.view()?, new.view()?) else {
            return Ok(());
        };
        if !old.each(azure_config::ZONES)?.is_empty() {
            return Ok(());
        }
        for (position, zone) in pair.old.zones()?.into_iter().enumerate() {
            let subnet = new.entry(azure_config::ZONES, azure_zone::NAME, zone.unwrap_or(""))?;
            let Some(subnet) = subnet else {
                continue;
            };
            let old_range = Setting::of(old, azure_config::SINGLE_RANGE);
            let changes = old_range.changes_to(Setting::of(subnet, azure_zone::RANGE))?;
            self.new_subnets
                .extend(changes.into_iter().map(|change| (position, change)));
        }
        Ok(())
    }

    fn doubt_other_fields(&mut self, pair: Pair) {
        let other_field = || OTHER_FIELD.of(format!("pool {}", pair.new.name));
        let reserved = pair.changes(|pool| pool.kubelet.at("systemReserved"));
        self.doubt_if_changed(reserved, other_field);
        let volume = pair.changes(|pool| Setting::of(pool.entry, any_pool::KUBELET_VOLUME));
        self.doubt_if_changed(volume, other_field);
        self.doubt_if_changed(pair.other_changes(), other_field);
    }

    fn doubt_provider_fields(&mut self, pair: Pair) {
        let other_provider = || OTHER_PROVIDER.of(format!("pool {}", pair.new.name));
        for changes in [
            pair.changes(|pool| pool.volume().at("encrypted")),
            pair.changes(|pool| pool.at("zones")),
            pair.changes(|pool| pool.shoot.infrastructure),
        ] {
            self.doubt_if_changed(changes, other_provider);
        }
    }
}
