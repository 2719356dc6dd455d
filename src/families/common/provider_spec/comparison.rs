//! One provider spec against another.

use super::facts::ANY_REGION;
use super::platform::Platform;
use super::spec::Spec;
use crate::model::{Difference, Json, Known, Missing, Path};

/// Where two provider specs differ, and where that cannot be told.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// Relative to the provider spec. `expected` is JSON that could be written, and `actual` is as written.
    pub differences: Vec<Difference>,
    /// The places that may hide a difference.
    pub uncompared: Vec<(Path, Missing)>,
}

impl Comparison {
    /// Both are of one platform. What lies at or below an `ignored` path never counts.
    pub fn of(expected: &Spec, actual: &Spec, ignored: &[Path]) -> Comparison {
        let platform = expected.platform;
        let is_ignored = |path: &Path| ignored.iter().any(|place| path.starts_with(place));
        let unknown = expected.unknown.iter().chain(&actual.unknown);
        let uncompared: Vec<(Path, Missing)> = unknown
            .filter(|(path, _)| !is_ignored(path))
            .cloned()
            .collect();
        let is_unknown = |path: &Path| uncompared.iter().any(|(place, _)| path.starts_with(place));

        let mut differences = platform.differences(&expected.value, &actual.value);
        differences.retain(|difference| {
            let path = &difference.path;
            !is_ignored(path) && !is_unknown(path) && !means_the_same(platform, difference)
        });
        for difference in &mut differences {
            difference.expected = platform.encode_at(&difference.path, &difference.expected);
            let written = actual.as_written(&difference.path);
            difference.actual = written.read(&actual.written.value).clone();
        }
        Comparison {
            differences,
            uncompared,
        }
    }

    /// One known difference decides it, whatever else is unknown.
    pub fn differs(&self) -> Known<bool> {
        match self.uncompared.first() {
            Some((_, missing)) if self.differences.is_empty() => Err(missing.clone()),
            _ => Ok(!self.differences.is_empty()),
        }
    }
}

fn means_the_same(platform: Platform, difference: &Difference) -> bool {
    let (expected, actual) = (difference.expected.text(""), difference.actual.text(""));
    if platform == Platform::Vsphere && difference.path == "template".into() {
        return expected.rsplit('/').next() == actual.rsplit('/').next();
    }
    let both = [expected, actual];
    both.contains(&ANY_REGION) && !both.contains(&"")
}
