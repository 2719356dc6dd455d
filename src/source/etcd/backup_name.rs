//! The names of Gardener's etcd backups, and what downloads and tickets add to them.

/// `{Full,Incr}-<first revision>-<last revision>-<time>`, anywhere in a file's name.
#[derive(Clone, Debug, PartialEq)]
pub struct BackupName {
    pub prefix: String,
    pub is_full: bool,
    pub first: u64,
    pub last: u64,
    pub time: u64,
    /// What follows the time, less `.final` and copy numbers.
    pub suffix: String,
}

impl BackupName {
    pub fn find(name: &str) -> Option<BackupName> {
        let starts = name.rmatch_indices(['F', 'I']);
        starts
            .into_iter()
            .find_map(|(at, _)| BackupName::at(name, at))
    }

    fn at(name: &str, start: usize) -> Option<BackupName> {
        let (prefix, rest) = name.split_at(start);
        let (kind @ ("Full" | "Incr"), rest) = rest.split_at_checked(4)? else {
            return None;
        };
        let (first, rest) = number(rest.strip_prefix('-')?)?;
        let (last, rest) = number(rest.strip_prefix('-')?)?;
        let (time, rest) = number(rest.strip_prefix('-')?)?;
        let suffix = without_copy_numbers(rest);
        Some(BackupName {
            prefix: prefix.to_owned(),
            is_full: kind == "Full",
            first,
            last,
            time,
            suffix: suffix.trim_end_matches(".final").to_owned(),
        })
    }

    /// With another suffix, it may be a checksum or a note about the snapshot.
    pub fn has_upstreams_suffix(&self) -> bool {
        matches!(self.suffix.as_str(), "" | ".gz" | ".zlib" | ".Z")
    }
}

fn number(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// A browser puts ` (1)` or `(1)` before the ending, or after it.
fn without_copy_numbers(text: &str) -> String {
    let mut parts = text.split('(');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match number(part).and_then(|(_, rest)| rest.strip_prefix(')')) {
            Some(rest) => kept = format!("{}{rest}", kept.trim_end()),
            None => kept = format!("{kept}({part}"),
        }
    }
    kept
}
