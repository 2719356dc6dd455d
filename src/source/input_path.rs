//! Where a file lies, through directories and archives alike.

/// The endings of the files that kubectl reads in a directory.
pub const MANIFEST_ENDINGS: [&str; 3] = ["json", "yaml", "yml"];

/// The path as given, then `/` in directories and `!` before each archive member.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InputPath {
    pub shown: String,
    /// Where the part below the argument starts. Only that part is evidence of a layout.
    pub start: usize,
}

impl InputPath {
    pub fn steps(&self) -> Vec<&str> {
        self.shown[self.start..].split(['/', '!']).collect()
    }

    pub fn name(&self) -> &str {
        let mut steps = self.shown[self.start..].rsplit(['/', '!']);
        steps.next().unwrap_or_default()
    }

    pub fn member(&self, name: &str) -> InputPath {
        let steps: Vec<&str> = name
            .split(['/', '\\'])
            .filter(|step| !matches!(*step, "" | "."))
            .collect();
        InputPath {
            shown: format!("{}!{}", self.shown, steps.join("/")),
            start: self.start,
        }
    }

    /// The folder that holds the first `depth` steps, with its final separator.
    pub fn folder(&self, depth: usize) -> &str {
        let steps = self.shown[self.start..].split(['/', '!']).take(depth);
        let length: usize = steps.map(|step| step.len() + 1).sum();
        &self.shown[..(self.start + length).min(self.shown.len())]
    }

    /// Each folder and archive that it lies in, the nearest first, with its final separator.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        let ends = self.shown.rmatch_indices(['/', '!']);
        ends.map(|(at, _)| &self.shown[..=at])
    }

    /// Whether its name ends in one of these, in any letter case.
    pub fn has_ending(&self, endings: &[&str]) -> bool {
        has_ending(self.name(), endings)
    }
}

pub fn has_ending(name: &str, endings: &[&str]) -> bool {
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    ending.is_some_and(|own| endings.iter().any(|other| own.eq_ignore_ascii_case(other)))
}
