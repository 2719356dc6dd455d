//! One worker pool, as a Shoot asks for it or as a Worker runs it.

use super::kinds::{any_pool, shared, shoot_pool, worker_pool};
use super::setting::Setting;
use crate::compare::version::Version;
use crate::families::gardener::kinds::{pool, shoot};
use crate::model::{Known, View};

pub const DEFAULT_CRI: &str = "containerd";
pub const DEFAULT_ARCHITECTURE: &str = "amd64";
/// The first gardenlet that writes a pool's `kubeletConfig` into the Worker.
const WORKER_HAS_KUBELET: Version = Version(1, 118, 0);

/// What the pools of one shoot have in common.
#[derive(Clone, Copy)]
pub struct Blueprint<'w> {
    /// A Shoot, or a Cluster's copy.
    pub object: View<'w>,
    /// The object whose `status` counts. A manifest has none of its own.
    pub status: View<'w>,
    pub infrastructure: Setting<'w>,
}

/// How a pool's nodes take a change of the hash.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Rolling,
    AutoInPlace,
    ManualInPlace,
}

/// How the provider extension hashes a `providerConfig`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Field by field from some Kubernetes version on, and never with `virtualCapacity`.
    Current,
    /// Whole, as older extensions do.
    AlwaysRaw,
}

/// A pool, with the place of each value that a Shoot and a Worker spell differently.
#[derive(Clone, Copy)]
pub struct Pool<'w> {
    pub name: &'w str,
    pub shoot: Blueprint<'w>,
    /// Its entry in the Shoot or the Worker, for the fields that both have.
    pub entry: View<'w>,
    /// Its entry in the Shoot or the copy. A Worker may run a pool that has none.
    pub declared: Option<View<'w>>,
    pub machine_type: Setting<'w>,
    pub image: Setting<'w>,
    pub cri: Setting<'w>,
    pub version: Setting<'w>,
    pub kubelet: Setting<'w>,
    pub local_dns: Setting<'w>,
    pub form: Form,
}

impl<'w> Blueprint<'w> {
    pub fn of(object: View<'w>) -> Blueprint<'w> {
        Blueprint {
            object,
            status: object,
            infrastructure: Setting::of(object, shared::INFRASTRUCTURE_CONFIG),
        }
    }

    pub fn provider(self) -> Known<&'w str> {
        Ok(self.object.get(shoot::PROVIDER)?.unwrap_or_default())
    }

    pub fn is_hibernated(self) -> Known<bool> {
        self.object.is_true(shoot::HIBERNATION)
    }

    /// Whether the gardenlet that last reconciled it is older. One that is not named is the latest.
    pub fn predates(self, release: Version) -> Known<bool> {
        let version = self.status.get(shared::GARDENER_VERSION)?;
        Ok(version
            .and_then(Version::parse)
            .is_some_and(|version| version < release))
    }

    pub fn pools(self) -> Known<Vec<Pool<'w>>> {
        let entries = self.object.each(shoot::POOLS)?;
        entries.into_iter().map(|entry| self.pool(entry)).collect()
    }

    fn pool(self, entry: View<'w>) -> Known<Pool<'w>> {
        let own = Setting::of(entry, shoot_pool::VERSION);
        let kubelet = Setting::of(entry, shoot_pool::KUBELET);
        Ok(Pool {
            name: entry.require(pool::NAME)?,
            shoot: self,
            entry,
            declared: Some(entry),
            machine_type: Setting::of(entry, shoot_pool::MACHINE_TYPE),
            image: Setting::of(entry, shoot_pool::IMAGE),
            cri: Setting::of(entry, shoot_pool::CRI),
            version: own.or(Setting::of(self.object, shared::VERSION)),
            kubelet: kubelet.or(Setting::of(self.object, shared::KUBELET)),
            local_dns: Setting::of(self.object, shared::LOCAL_DNS),
            form: Form::Current,
        })
    }

    /// A Worker's pool. What the Worker does not say is taken from this shoot.
    pub fn deployed(self, entry: View<'w>) -> Known<Pool<'w>> {
        let name = entry.require(pool::NAME)?;
        let declared = self.object.entry(shoot::POOLS, pool::NAME, name)?;
        let inherited = self.pool(declared.unwrap_or(entry))?;
        let mut kubelet = Setting::of(entry, worker_pool::KUBELET);
        if kubelet.is_set() == Ok(false) && self.predates(WORKER_HAS_KUBELET)? {
            kubelet = inherited.kubelet;
        }
        Ok(Pool {
            entry,
            declared,
            machine_type: Setting::of(entry, worker_pool::MACHINE_TYPE),
            image: Setting::of(entry, worker_pool::IMAGE),
            cri: Setting::of(entry, worker_pool::CRI).or(inherited.cri),
            version: Setting::of(entry, worker_pool::VERSION),
            kubelet,
            local_dns: Setting::of(entry, worker_pool::LOCAL_DNS).or(inherited.local_dns),
            ..inherited
        })
    }
}

impl<'w> Pool<'w> {
    pub fn in_form(self, form: Form) -> Pool<'w> {
        Pool { form, ..self }
    }

    pub fn strategy(&self) -> Known<Strategy> {
        Ok(match self.entry.get(any_pool::STRATEGY)? {
            Some("AutoInPlaceUpdate") => Strategy::AutoInPlace,
            Some("ManualInPlaceUpdate") => Strategy::ManualInPlace,
            _ => Strategy::Rolling,
        })
    }

    pub fn is_in_place(&self) -> Known<bool> {
        Ok(self.strategy()? != Strategy::Rolling)
    }

    /// Whether an in-place update may add nodes, and so take as many old ones away.
    pub fn surges_in_place(&self) -> Known<bool> {
        if self.strategy()? != Strategy::AutoInPlace {
            return Ok(false);
        }
        let surge = self.entry.get(shoot_pool::MAX_SURGE)?;
        Ok(!matches!(surge, None | Some("0" | "0%")))
    }

    pub fn kubernetes(&self) -> Known<Version> {
        version_at(self.version)
    }

    pub fn image_name(&self) -> Setting<'w> {
        self.image.at("name")
    }

    pub fn image_version(&self) -> Setting<'w> {
        self.image.at("version")
    }

    pub fn cri_name(&self) -> Known<&'w str> {
        Ok(self.cri.text()?.unwrap_or(DEFAULT_CRI))
    }

    pub fn volume(&self) -> Setting<'w> {
        Setting::of(self.entry, any_pool::VOLUME)
    }

    pub fn data_volumes(&self) -> Setting<'w> {
        Setting::of(self.entry, any_pool::DATA_VOLUMES)
    }

    pub fn config(&self) -> Setting<'w> {
        Setting::of(self.entry, any_pool::CONFIG)
    }

    /// A key of its entry that a Shoot and a Worker spell alike.
    pub fn at(&self, key: &'static str) -> Setting<'w> {
        Setting::from(self.entry).at(key)
    }

    /// One for each MachineDeployment. A pool with no zones has one, in none.
    pub fn zones(&self) -> Known<Vec<Option<&'w str>>> {
        let zones = self.entry.each(pool::ZONES)?;
        if zones.is_empty() {
            return Ok(vec![None]);
        }
        Ok(zones.into_iter().map(Some).collect())
    }
}

pub fn version_at(setting: Setting) -> Known<Version> {
    Version::parse(setting.required_text()?).ok_or_else(|| setting.malformed())
}

/// Whether a version leaves parts out, for Gardener to fill in from the CloudProfile.
pub fn is_abridged(version: &str) -> bool {
    version.split('.').count() < 3
}

pub fn named<'p, 'w>(pools: &'p [Pool<'w>], name: &str) -> Option<&'p Pool<'w>> {
    pools.iter().find(|pool| pool.name == name)
}
