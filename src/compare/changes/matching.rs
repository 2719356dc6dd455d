//! Which entries of two lists stand for each other, whatever their order.

/// For each of `count` new entries, the old one that it is matched with. An entry with an unknown
/// value may fit several, so this finds as many pairs as there can be.
pub fn most_pairs(count: usize, fits: impl Fn(usize, usize) -> bool) -> Vec<Option<usize>> {
    let candidates: Vec<Vec<usize>> = (0..count)
        .map(|old| (0..count).filter(|new| fits(old, *new)).collect())
        .collect();
    let mut partners = vec![None; count];
    for old in 0..count {
        place(old, &candidates, &mut partners, &mut vec![false; count]);
    }
    partners
}

/// Finds a partner for `old`, and moves earlier entries on to others if that frees one.
fn place(
    old: usize,
    candidates: &[Vec<usize>],
    partners: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for &new in &candidates[old] {
        if std::mem::replace(&mut tried[new], true) {
            continue;
        }
        if partners[new].is_none_or(|other| place(other, candidates, partners, tried)) {
            partners[new] = Some(old);
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_that_fits_any_gives_way() {
        let fits = |old, new| old == 0 || new == 0;
        assert_eq!(most_pairs(2, fits), [Some(1), Some(0)]);
        assert_eq!(most_pairs(2, |_, new| new == 1), [None, Some(0)]);
    }
}
