use super::store::{Store, kind_of, read_snapshot};
use super::{objects, protobuf};
use crate::families::catalog;
use crate::families::common::kubernetes::NODE;
use crate::families::common::machine_api::MACHINE;
use crate::families::gardener::kinds::SEED;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

/// It has no SHA-256 trailer, so corruption reaches the walk.
const DATABASE: &[u8] =
    include_bytes!("../../../tests/cases/inputs/etcd-member-directory/input/member/snap/db");

fn read(bytes: &[u8]) -> Store {
    read_snapshot(
        std::io::Cursor::new(bytes),
        catalog::kinds(),
        &Default::default(),
    )
}

#[test]
fn keys_are_matched_under_any_prefix() {
    assert_eq!(kind_of(b"/kubernetes.io/minions/a"), Some(NODE));
    assert_eq!(
        kind_of(b"/my/prefix/machine.openshift.io/machines/ns/a"),
        Some(MACHINE)
    );
    assert_eq!(
        kind_of(b"/registry-gardener/core.gardener.cloud/seeds/a"),
        Some(SEED)
    );
    assert_eq!(kind_of(b"/registry/example.com/deployments/ns/a"), None);
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_corrupt_database_yields_no_more_than_the_file_holds(changes in prop::collection::vec((any::<Index>(), 0..96_usize, any::<u8>()), 1..12)) {
        let mut bytes = DATABASE.to_vec();
        // The ids, counts and lengths are at the start of each page.
        for (page, offset, byte) in changes {
            bytes[page.index(DATABASE.len() / 4096) * 4096 + offset] = byte;
        }
        let store = read(&bytes);
        prop_assert!(store.rows.values().all(|row| row.value.len() < bytes.len()));
        let is_damaged = store.damage.is_some();
        let content = objects::of_store(store, "db");
        prop_assert!(!is_damaged || (content.objects.is_empty() && !content.problems.is_empty()));
    }

    #[test]
    fn a_cut_database_is_refused_unless_only_unused_pages_are_lost(cut: Index) {
        let store = read(&DATABASE[..cut.index(DATABASE.len())]);
        prop_assert!(store.damage.is_some() || store.rows.len() == read(DATABASE).rows.len());
    }

    #[test]
    fn corrupt_protobuf_is_read_in_bounds(cut: Index, changes: Vec<(Index, u8)>) {
        let node = read(DATABASE).rows.into_values().find(|row| row.kind == NODE).unwrap().value;
        let mut bytes = node[4..5 + cut.index(node.len() - 4)].to_vec();
        changes.iter().take(3).for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        prop_assert!(protobuf::built_in(NODE, &bytes).is_none_or(|value| value.to_string().len() < 6 * node.len()));
    }
}
