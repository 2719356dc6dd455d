//! What was edited between two states of a provider spec. Unlike the operator's comparison, this
//! counts unknown keys, the boot image and a master's own addresses.

use super::platform::Platform;
use crate::compare::typed::{Decoded, as_written};
use crate::compare::{diff, opaque};
use crate::model::{Both, Edit, Json, Path};
use serde_json::Value;
use std::collections::BTreeSet;

/// A provider spec as it is written, and the places in it that are not known.
struct Written {
    value: Value,
    unknown: Vec<Path>,
}

impl Written {
    fn of(covered: &Value) -> Written {
        let mut value = covered.clone();
        let marks = opaque::uncover(&mut value);
        let unknown = marks.into_iter().map(|mark| mark.path).collect();
        Written { value, unknown }
    }

    fn spelling(&self, path: &Path) -> Path {
        as_written(path, &self.value)
    }

    fn read(&self, path: &Path) -> &Value {
        self.spelling(path).read(&self.value)
    }

    fn hides(&self, path: &Path) -> bool {
        let path = self.spelling(path);
        self.unknown.iter().any(|place| path.starts_with(place))
    }

    fn platform(&self) -> Option<Platform> {
        let kind = Path::from("kind");
        if self.hides(&kind) {
            return None;
        }
        Some(Platform::of_kind(self.read(&kind).text("")))
    }

    fn decode(&self, platform: Platform) -> Option<Decoded> {
        if platform == Platform::Generic || !self.value.is_object() {
            return None;
        }
        platform.decode(&self.value, &self.unknown).ok()
    }
}

/// The values may hold stand-ins of [`opaque`]. Paths start at `providerSpec.value`.
pub fn edits(old: &Value, new: &Value) -> Vec<Edit> {
    let specs = Both { old, new }.map(Written::of);
    let platform = match (specs.old.platform(), specs.new.platform()) {
        (Some(old), Some(new)) if old != new => Platform::Generic,
        (Some(known), _) | (_, Some(known)) => known,
        // Which spellings mean the same depends on the platform.
        (None, None) => return Vec::new(),
    };
    let mut places = BTreeSet::new();
    match (specs.old.decode(platform), specs.new.decode(platform)) {
        (Some(old), Some(new)) => {
            let typed = platform.differences(&old.value, &new.value);
            places.extend(typed.iter().map(|found| specs.new.spelling(&found.path)));
            for key in old.unknown_keys.iter().chain(&new.unknown_keys) {
                if !places.iter().any(|place| key.starts_with(place)) {
                    places.extend(as_plain_json(key, &specs));
                }
            }
        }
        _ => places.extend(as_plain_json(&Path::default(), &specs)),
    }
    places.retain(|path| !specs.old.hides(path) && !specs.new.hides(path));
    let edit = |path: Path| Edit {
        before: specs.old.read(&path).clone(),
        after: specs.new.read(&path).clone(),
        path,
        is_hidden: false,
    };
    places.into_iter().map(edit).collect()
}

fn as_plain_json(path: &Path, specs: &Both<Written>) -> Vec<Path> {
    let mut places = Vec::new();
    let (old, new) = (specs.old.read(path), specs.new.read(path));
    diff::walk(path, Some(old), Some(new), &mut |path, old, new| {
        if old.unwrap_or(&Value::Null) != new.unwrap_or(&Value::Null) {
            places.push(path.clone());
        }
    });
    places
}
