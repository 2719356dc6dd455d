//! Which failure domain the operator gives each index.

use std::collections::{BTreeMap, BTreeSet};

/// `list` is completed and sorted. `have` is the domain that each index is in now, and `leaving`
/// the indexes whose masters are all being deleted.
pub fn assign<D: Clone + PartialEq>(
    list: &[D],
    have: &BTreeMap<i32, D>,
    leaving: &BTreeSet<i32>,
    replicas: usize,
) -> BTreeMap<i32, D> {
    let (used, spare): (Vec<&D>, Vec<&D>) = list
        .iter()
        .partition(|domain| have.values().any(|held| held == *domain));
    let base: Vec<&D> = used
        .into_iter()
        .chain(spare)
        .cycle()
        .take(replicas.max(have.len()))
        .collect();

    let free = (0..)
        .take(base.len())
        .filter(|index| !have.contains_key(index));
    let beyond = have
        .keys()
        .filter(|index| usize::try_from(**index).map_or(true, |index| index >= base.len()));
    let renamed: BTreeMap<i32, i32> = free.zip(beyond.copied()).collect();
    let mut candidates: BTreeMap<i32, &D> = (0..)
        .zip(&base)
        .map(|(index, domain)| (renamed.get(&index).copied().unwrap_or(index), *domain))
        .collect();

    for (index, held) in have.iter().filter(|(index, _)| !leaving.contains(index)) {
        let Some(matching) = candidates
            .iter()
            .find(|(_, domain)| **domain == held)
            .map(|(key, _)| *key)
        else {
            continue;
        };
        if let Some(own) = candidates.remove(index)
            && matching != *index
        {
            candidates.insert(matching, own);
        }
    }

    let distinct = base
        .iter()
        .enumerate()
        .filter(|(position, domain)| !base[..*position].contains(domain))
        .count();
    let most = base.len().div_ceil(distinct.max(1));
    let mut assigned = have.clone();
    for (index, candidate) in candidates {
        let may_stay = |held: &D| {
            base.contains(&held) && assigned.values().filter(|other| *other == held).count() <= most
        };
        if !assigned.get(&index).is_some_and(may_stay) {
            assigned.insert(index, candidate.clone());
        }
    }
    assigned
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assigned(list: &str, have: &str) -> String {
        let list: Vec<char> = list.chars().collect();
        assign(
            &list,
            &(0..).zip(have.chars()).collect(),
            &BTreeSet::new(),
            3,
        )
        .into_values()
        .collect()
    }

    #[test]
    fn only_a_crowded_or_unlisted_domain_loses_a_master() {
        assert_eq!(assigned("abc", "aab"), "acb");
        assert_eq!(assigned("ab", "abb"), "abb");
        assert_eq!(assigned("abcd", "dba"), "dba");
        assert_eq!(assigned("abc", "abx"), "abc");
    }
}
