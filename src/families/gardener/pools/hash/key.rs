//! What gardenlet hashes, on every provider.

use super::ingredient::{Ingredient, Reading, Topic};
use crate::compare::quantity;
use crate::compare::version::Version;
use crate::families::gardener::pools::kinds::{rotation, shared, waiting_pool};
use crate::families::gardener::pools::pool::Pool;
use crate::families::gardener::pools::setting::Setting;
use crate::model::{Field, Known, Part};

const MINOR: Ingredient = Ingredient::new(Topic::Version, minor);
const CA_ROTATION: Ingredient =
    Ingredient::new(Topic::Other, |pool| rotated(pool, shared::CA_ROTATION));
const KEY_ROTATION: Ingredient =
    Ingredient::new(Topic::Other, |pool| rotated(pool, shared::KEY_ROTATION));
const RESERVED: Ingredient = Ingredient::new(Topic::Kubelet, reserved);
const EVICTION: Ingredient = Ingredient::new(Topic::Kubelet, eviction);
const CPU_POLICY: Ingredient = Ingredient::new(Topic::Kubelet, |pool| {
    Reading::of(pool.kubelet, &["cpuManagerPolicy"])
});

/// In the order in which they are hashed, as is the next.
pub const ROLLING: &[Ingredient] = &[
    MINOR,
    Ingredient::new(Topic::Other, |pool| Reading::of(pool.machine_type, &[""])),
    Ingredient::new(Topic::Image, |pool| {
        Ok(Reading::of(pool.image, &["name", "version"])?.joined(""))
    }),
    Ingredient::new(Topic::Other, |pool| {
        Reading::of(pool.volume(), &["size", "type"])
    }),
    Ingredient::new(Topic::Other, cri),
    CA_ROTATION,
    KEY_ROTATION,
    Ingredient::new(Topic::Other, local_dns),
    RESERVED,
    EVICTION,
    CPU_POLICY,
];

pub const IN_PLACE: &[Ingredient] = &[
    MINOR,
    Ingredient::new(Topic::Image, |pool| Reading::of(pool.image, &["version"])),
    CA_ROTATION,
    KEY_ROTATION,
    RESERVED,
    EVICTION,
    CPU_POLICY,
];

/// The keys of a kubelet's configuration that are hashed.
pub const HASHED_KUBELET: &[&str] = &["kubeReserved", "evictionHard", "cpuManagerPolicy"];
const RESOURCES: [&str; 4] = ["cpu", "memory", "pid", "ephemeralStorage"];
const SIGNALS: [&str; 5] = [
    "imageFSAvailable",
    "imageFSInodesFree",
    "memoryAvailable",
    "nodeFSAvailable",
    "nodeFSInodesFree",
];
/// From this version on, only IPVS nodes are replaced when node-local DNS is switched.
const SWITCHES_DNS_IN_PLACE: Version = Version(1, 34, 0);

fn minor<'w>(pool: &Pool<'w>) -> Known<Reading<'w>> {
    let mut reading = Reading::at(pool.version);
    if pool.version.is_set()? {
        let Version(major, minor, _) = pool.kubernetes()?;
        reading.add(format!("{major}.{minor}"), pool.version);
    }
    Ok(reading)
}

fn cri<'w>(pool: &Pool<'w>) -> Known<Reading<'w>> {
    let mut reading = Reading::at(pool.cri);
    reading.add(pool.cri_name()?, pool.cri);
    Ok(reading)
}

/// When the rotation began whose credentials the pool is to have.
fn rotated<'w>(pool: &Pool<'w>, credentials: Field<Part>) -> Known<Reading<'w>> {
    let Some(status) = pool.shoot.status.get(credentials)? else {
        let absent = Setting::of(pool.shoot.status, credentials);
        return Ok(Reading::at(absent));
    };
    let (holder, field) = match status.entry(rotation::WAITING, waiting_pool::NAME, pool.name)? {
        Some(waiting) => (waiting, waiting_pool::STARTED),
        None => (status, rotation::STARTED),
    };
    let place = Setting::of(holder, field);
    let mut reading = Reading::at(place);
    if let Some(time) = holder.get(field)? {
        reading.add(time.strftime("%F %T +0000 UTC").to_string(), place);
    }
    Ok(reading)
}

pub fn local_dns<'w>(pool: &Pool<'w>) -> Known<Reading<'w>> {
    let mut reading = Reading::at(pool.local_dns);
    let is_enabled = pool.local_dns.is_true()?;
    reading.depends_on(is_enabled.to_string(), pool.local_dns);
    if !is_enabled {
        return Ok(reading);
    }
    if pool.kubernetes()? >= SWITCHES_DNS_IN_PLACE {
        let shoot = pool.shoot.object;
        let has_proxy = shoot.get(shared::PROXY_ENABLED)?.unwrap_or(true);
        let is_ipvs = shoot.is(shared::PROXY_MODE, "IPVS")?;
        reading.depends_on(
            has_proxy.to_string(),
            Setting::of(shoot, shared::PROXY_ENABLED),
        );
        reading.depends_on(is_ipvs.to_string(), Setting::of(shoot, shared::PROXY_MODE));
        if !(has_proxy && is_ipvs) {
            return Ok(reading);
        }
    }
    reading.items.push("node-local-dns".to_owned());
    Ok(reading)
}

fn reserved<'w>(pool: &Pool<'w>) -> Known<Reading<'w>> {
    let (mut reading, resources) = (Reading::at(pool.kubelet), pool.kubelet.at("kubeReserved"));
    if !resources.is_set()? {
        return Ok(reading);
    }
    for place in RESOURCES.map(|resource| resources.at(resource)) {
        let text = match place.text()? {
            Some(amount) => quantity::canonical(amount).ok_or_else(|| place.malformed())?,
            None => "<nil>".to_owned(),
        };
        reading.add(text, place);
    }
    Ok(reading.joined("-"))
}

fn eviction<'w>(pool: &Pool<'w>) -> Known<Reading<'w>> {
    let (mut reading, thresholds) = (Reading::at(pool.kubelet), pool.kubelet.at("evictionHard"));
    if !thresholds.is_set()? {
        return Ok(reading);
    }
    for place in SIGNALS.map(|signal| thresholds.at(signal)) {
        reading.add(place.text()?.unwrap_or_default(), place);
    }
    Ok(reading.joined("-"))
}
