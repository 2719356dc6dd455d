//! Versions as people write them: `v1.30.2`, `4.21`, `v1.50.0-dev`.

use std::fmt;

/// Major, minor and patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u64, pub u64, pub u64);

impl Version {
    /// Two or three numbers. A suffix is ignored.
    pub fn parse(text: &str) -> Option<Version> {
        let numbers = text
            .strip_prefix('v')
            .unwrap_or(text)
            .split(['-', '+', '@'])
            .next()?;
        match numbers
            .split('.')
            .map(|number| number.parse().ok())
            .collect::<Option<Vec<u64>>>()?[..]
        {
            [major, minor] => Some(Version(major, minor, 0)),
            [major, minor, patch] => Some(Version(major, minor, patch)),
            _ => None,
        }
    }

    /// The tag of an image reference, if it is a version.
    pub fn of_image(image: &str) -> Option<Version> {
        Version::parse(name_and_tag(image).1?)
    }
}

/// The last part of an image's path, and its tag.
pub fn name_and_tag(image: &str) -> (&str, Option<&str>) {
    let last = image
        .split('@')
        .next()
        .and_then(|name| name.rsplit('/').next())
        .unwrap_or_default();
    last.split_once(':')
        .map_or((last, None), |(name, tag)| (name, Some(tag)))
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}.{}.{}", self.0, self.1, self.2)
    }
}
