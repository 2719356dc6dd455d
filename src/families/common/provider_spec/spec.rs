//! One provider spec, decoded as Go decodes it, with the places in it that are not known.

use super::platform::Platform;
use crate::compare::pattern::Pattern;
use crate::compare::typed::as_written;
use crate::model::{Field, Json, Known, Missing, Partial, Partly, Path, View};
use serde_json::Value;

/// Why a provider spec cannot be decoded, as a clause about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SpecError {
    #[error("is missing, or is not a map")]
    Absent,
    #[error("does not decode: {path} must be {wanted}")]
    WrongType { path: Path, wanted: &'static str },
}

/// A decoded provider spec. Its paths start at `providerSpec.value`.
#[derive(Clone, Debug)]
pub struct Spec {
    pub platform: Platform,
    pub written: Partial,
    /// It has every field of its type. Null stands for nil.
    pub value: Value,
    /// The keys that decoding dropped, as they are written.
    pub unknown_keys: Vec<Path>,
    /// The places of `value` that are not known.
    pub unknown: Vec<(Path, Missing)>,
}

impl Spec {
    /// The outer `Err` is for a spec of which not even the platform is known.
    pub fn read(view: View, field: Field<Partly>) -> Known<Result<Spec, SpecError>> {
        let written = view.get(field)?.unwrap_or_default();
        let kind = written.at(&as_written(&"kind".into(), &written.value))?;
        Ok(Spec::decode(Platform::of_kind(kind.text("")), written))
    }

    pub fn decode(platform: Platform, written: Partial) -> Result<Spec, SpecError> {
        if !written.value.is_object() {
            return Err(SpecError::Absent);
        }
        let decoded = platform
            .decode(&written.value, &written.unknown_paths())
            .map_err(|error| SpecError::WrongType {
                path: error.path,
                wanted: error.wanted,
            })?;
        let is_dropped = |path: &Path| decoded.unknown_keys.iter().any(|key| path.starts_with(key));
        let kept = written.unknown.iter().filter(|(path, _)| !is_dropped(path));
        let unknown = kept
            .map(|(path, missing)| (as_written(path, &decoded.value), missing.clone()))
            .collect();
        let mut spec = Spec {
            platform,
            written,
            value: decoded.value,
            unknown_keys: decoded.unknown_keys,
            unknown,
        };
        if platform == Platform::Vsphere {
            spec.forget_static_addresses();
        }
        Ok(spec)
    }

    /// Each vSphere master has its own addresses, so the operator drops them before it compares.
    fn forget_static_addresses(&mut self) {
        for device in Pattern::parse("network.devices[*]").paths(&self.value) {
            if !device.read(&self.value).is_object() {
                continue;
            }
            self.put(device.key("gateway"), Ok("".into()));
            self.put(device.key("ipAddrs"), Ok(Value::Null));
            if !device.read(&self.value).has("addressesFromPools") {
                self.put(device.key("nameservers"), Ok(Value::Null));
            }
        }
    }

    /// The value at a path, unless that place or one above it is unknown. Places below it may be.
    pub fn at(&self, path: impl Into<Path>) -> Known<&Value> {
        let path = path.into();
        self.lacks(|unknown| path.starts_with(unknown))?;
        Ok(path.read(&self.value))
    }

    /// The value at a path, if all of it is known.
    pub fn whole(&self, path: impl Into<Path>) -> Known<&Value> {
        let path = path.into();
        self.lacks(|unknown| path.overlaps(unknown))?;
        Ok(path.read(&self.value))
    }

    /// Empty if it is not set.
    pub fn text(&self, path: impl Into<Path>) -> Known<&str> {
        Ok(self.at(path)?.text(""))
    }

    /// Whether it is nil, zero, empty text or a list with no items.
    pub fn is_empty(&self, path: impl Into<Path>) -> Known<bool> {
        let value = self.at(path)?;
        let has_no_items = value.as_array().is_some_and(Vec::is_empty);
        Ok(value.is_null() || value == "" || value == 0 || has_no_items)
    }

    /// Writes a value, or makes the place unknown.
    pub fn put(&mut self, path: impl Into<Path>, value: Known<Value>) {
        let path = path.into();
        match value {
            Ok(value) => {
                self.unknown
                    .retain(|(unknown, _)| !unknown.starts_with(&path));
                path.set(&mut self.value, value);
            }
            Err(missing) => self.unknown.push((path, missing)),
        }
    }

    /// Fails if a masked value could be one that does not decode. Text takes any scalar, but only
    /// in a spec with no unknown key.
    pub fn surely_decodes(&self) -> Known<()> {
        if self.platform == Platform::Generic {
            return Ok(());
        }
        self.lacks(|unknown| !self.unknown_keys.is_empty() || !self.platform.is_text(unknown))
    }

    /// Fails if a mask stands for a struct, a map or a list, which may have any keys.
    pub fn shows_every_key(&self) -> Known<()> {
        self.lacks(|unknown| self.platform.is_container(unknown))
    }

    fn lacks(&self, matters: impl Fn(&Path) -> bool) -> Known<()> {
        match self.unknown.iter().find(|(path, _)| matters(path)) {
            Some((_, missing)) => Err(missing.clone()),
            None => Ok(()),
        }
    }

    /// The places of the boot image, on the platforms where a release may ignore it.
    pub fn boot_image(&self) -> Vec<Path> {
        let pattern = self.platform.boot_image().map(Pattern::parse);
        pattern.map_or_else(Vec::new, |pattern| pattern.paths(&self.value))
    }

    /// The instance's size, for people.
    pub fn size(&self) -> Known<Option<String>> {
        if let Some(field) = self.platform.size_field() {
            return Ok(self.at(field)?.word("").map(str::to_owned));
        }
        let number = |field: &str| Ok(self.at(field)?.as_i64().unwrap_or_default());
        Ok(match self.platform {
            Platform::Vsphere => {
                let (cpus, memory) = (number("numCPUs")?, number("memoryMiB")?);
                Some(format!("{cpus} CPUs, {memory} MiB"))
            }
            Platform::Nutanix => {
                let cpus = number("vcpuSockets")?.saturating_mul(number("vcpusPerSocket")?);
                Some(format!("{cpus} CPUs, {}", self.at("memorySize")?.spelt("")))
            }
            _ => None,
        })
    }

    /// A decoded path with each key as the written spec spells it.
    pub fn as_written(&self, path: &Path) -> Path {
        as_written(path, &self.written.value)
    }
}
