//! What must hold for every row of every table.

use super::table::Row;
use super::{CAPI, Context, Link, MAPI, TABLES, Table};
use crate::compare::conversion::Reading;
use crate::compare::mapping::{Document, links};
use crate::compare::pattern::Pattern;
use crate::compare::unset;
use crate::model::{Missing, Partial};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const ZONE: &str = "placement.availabilityZone";

/// Values of the shape that a row has in the Machine API. The first is valid, and is not the default.
fn samples(provider_spec: &str, row: &Row) -> Vec<Value> {
    let filter = |name: &str| json!({"filters": [{"name": "tag:Name", "values": [name]}]});
    let last = row.name().rsplit('.').next().unwrap_or_default();
    let samples = match (&provider_spec[..2], last) {
        (_, "ami") => json!([{"id": "ami-1"}, {"id": "ami-2"}]),
        ("AW", "kmsKey") => json!([{"id": "key-1"}, {"arn": "arn:aws:kms:r:1:key/2"}, {"arn": ""}]),
        ("GC", "kmsKey") => {
            json!([{"location": "l", "keyRing": "r", "name": "n", "projectID": "p"}])
        }
        (_, "authentication") => json!(["Required", "Optional"]),
        ("AW", "subnet") => json!([filter("id-subnet-private-z1"), {"id": "subnet-1"}]),
        ("AW", "securityGroups") => {
            json!([[{"id": "sg-1"}, filter("id-node")], [filter("own"), {"id": "sg-1"}]])
        }
        ("AW", "tags") => {
            json!([
                [{"name": "a", "value": ""}, {"name": "b", "value": "2"}],
                [{"name": "b", "value": "3"}],
            ])
        }
        (_, "spotMarketOptions") => json!([{}, {"maxPrice": "0.5"}]),
        (_, "networkInterfaceType") => json!(["EFA", "ENA"]),
        ("Az", "image") => {
            json!([
                {"publisher": "p", "offer": "o", "sku": "s", "version": "1",
                 "type": "MarketplaceWithPlan"},
                {"publisher": "q", "offer": "o", "sku": "s", "version": "2"},
            ])
        }
        (_, "managedIdentity") => json!([
            "/subscriptions/s/identities/one",
            "/subscriptions/s/identities/two"
        ]),
        ("Az", "tags") | (_, "labels" | "serverMetadata") => {
            json!([{"a": "", "b": "2"}, {"b": "3"}])
        }
        ("Az", "ultraSSDCapability" | "secureBoot" | "virtualizedTrustedPlatformModule") => {
            json!(["Enabled", "Disabled"])
        }
        (_, "canIPForward" | "acceleratedNetworking") => json!([true, false]),
        ("Op", "securityGroups") => json!([[{"name": "a"}, {"uuid": "u"}], [{"name": "b"}]]),
        (_, "tags" | "securityGroups" | "scopes") => json!([["a", "b"], ["b", "c"]]),
        (_, "categories") => {
            json!([
                [{"key": "a", "value": "1"}],
                [{"key": "kubernetes-io-cluster-id", "value": "owned"}],
            ])
        }
        (_, "bootType") => json!(["UEFI", "SecureBoot", "Legacy"]),
        (_, "deviceName" | "nameSuffix" | "name") if row.name().contains("=*") => json!(["disk"]),
        _ => json!(["1", "2", 3]),
    };
    samples
        .as_array()
        .into_iter()
        .flatten()
        .cloned()
        .chain([Value::Null])
        .collect()
}

fn known(value: Value) -> Partial {
    Partial {
        value,
        unknown: Vec::new(),
    }
}

fn context() -> Context {
    let master = json!({"subnet": {"id": "subnet-1"}, "placement": {"availabilityZone": "z2"}});
    Context {
        id: Ok("id".into()),
        specs: vec![known(master)],
    }
}

/// A Machine API document in which each row has the sample that `pick` chooses, and a Cluster API
/// one made from it.
fn documents(table: &'static Table, mut pick: impl FnMut(usize) -> usize) -> [Partial; 2] {
    let (mut mapi, mut capi) = (known(json!({})), known(json!({"ipForwarding": "Enabled"})));
    for row in table.rows {
        let samples = samples(table.provider_spec, row);
        let key = if row.name().contains("=*") {
            json!("disk")
        } else {
            json!(0)
        };
        let place = Pattern::parse(row.name()).for_key(&key);
        place.write(&mut mapi.value, samples[pick(samples.len())].clone());
    }
    for link in links(table.rows, &[(MAPI, &mapi)]) {
        if link.carry((MAPI, &mapi), &mut capi, &context()).is_err() {
            assert!(may_refuse(&link, (MAPI, &mapi)), "{}", link.row.name());
        }
    }
    [mapi, capi]
}

/// The zone follows the subnet, and Azure's unset subnet has no spelling in Cluster API.
fn may_refuse(link: &Link, from: Document) -> bool {
    let is_unset = matches!(
        link.read(from, &context()),
        Ok(Reading::Value(Value::Null) | Reading::NotCompared)
    );
    let needs_a_value = link.row.required || matches!(link.row.name(), "subnet" | "canIPForward");
    link.row.name() == ZONE || (is_unset && needs_a_value)
}

fn assert_each_row_carries(table: &Table, from: Document, target: &Partial) {
    let (to, context) = (from.0.other(), context());
    for link in links(table.rows, &[from, (to, target)]) {
        let what = format!("{} {} to {to:?}", table.provider_spec, link.row.name());
        let mut written = target.clone();
        if link.carry(from, &mut written, &context).is_err() {
            assert!(may_refuse(&link, from) && written == *target, "{what}");
            continue;
        }
        assert_eq!(
            link.agree(from, (to, &written), &context),
            Ok(true),
            "{what}"
        );
        let dropped = |document| link.dropped((to, document), &context);
        assert_eq!(dropped(&written), dropped(target), "{what}");
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn writing_a_row_in_either_direction_makes_it_compare_equal(
        picks in prop::collection::vec(0..60_usize, 80)
    ) {
        for table in TABLES {
            let mut picks = picks.iter().cycle();
            let mut pick = |count| picks.next().map_or(0, |pick| pick % count);
            let [mapi, capi] = documents(table, &mut pick);
            let [other_mapi, other_capi] = documents(table, &mut pick);
            assert_each_row_carries(table, (MAPI, &mapi), &other_capi);
            assert_each_row_carries(table, (CAPI, &capi), &other_mapi);
        }
    }
}

#[test]
fn every_row_notices_a_value_that_only_one_side_has() {
    for table in TABLES {
        let ([mapi, _], [_, capi]) = (documents(table, |_| 0), documents(table, |count| count - 1));
        for link in links(table.rows, &[(MAPI, &mapi)]) {
            let agree = link.agree((MAPI, &mapi), (CAPI, &capi), &context());
            let name = link.row.name();
            assert_eq!(agree, Ok(name == ZONE), "{} {name}", table.provider_spec);
        }
    }
}

#[test]
fn a_masked_value_makes_no_difference_and_leaves_its_row_undecided() {
    for table in TABLES {
        let [mapi, capi] = documents(table, |_| 0);
        for path in unset::leaves(&mapi.value).into_keys() {
            let mut masked = mapi.clone();
            path.set(&mut masked.value, "${MASK}");
            masked
                .unknown
                .push((path.clone(), Missing::Halted("a/rule")));
            let sides = [(MAPI, &masked), (CAPI, &capi)];
            let mut undecided = 0;
            for link in links(table.rows, &sides) {
                let agree = link.agree(sides[0], sides[1], &context());
                let before = link.agree((MAPI, &mapi), sides[1], &context());
                assert!(
                    agree.is_err() || agree == before,
                    "{} {path}",
                    table.provider_spec
                );
                undecided += usize::from(agree.is_err());
            }
            assert!(undecided > 0, "{} {path}", table.provider_spec);
        }
    }
}
