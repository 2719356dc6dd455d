use super::conversions::Context;
use super::tables::{Row, TABLES};
use crate::families::legacy::compare::mapping::Side::{self, Left, Right};
use crate::families::legacy::compare::mapping::{Field, Reading, fields};
use crate::families::legacy::compare::pattern::Pattern;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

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
            json!([[{"name": "a", "value": ""}, {"name": "b", "value": "2"}], [{"name": "b", "value": "3"}]])
        }
        (_, "spotMarketOptions") => json!([{}, {"maxPrice": "0.5"}]),
        (_, "networkInterfaceType") => json!(["EFA", "ENA"]),
        ("Az", "image") => {
            json!([{"publisher": "p", "offer": "o", "sku": "s", "version": "1", "type": "MarketplaceWithPlan"}, {"publisher": "q", "offer": "o", "sku": "s", "version": "2"}])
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
            json!([[{"key": "a", "value": "1"}], [{"key": "kubernetes-io-cluster-id", "value": "owned"}]])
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

fn context() -> Context {
    Context {
        id: "id".into(),
        zones: [("subnet-1".into(), "z2".into())].into(),
    }
}

/// A Machine API document in which each row has the sample that `pick` chooses, and a Cluster API one made from it.
fn documents(
    table: &'static super::tables::Table,
    mut pick: impl FnMut(usize) -> usize,
) -> [Value; 2] {
    let (mut mapi, mut capi) = (json!({}), json!({"ipForwarding": "Enabled"}));
    for row in table.rows {
        let samples = samples(table.provider_spec, row);
        let key = if row.name().contains("=*") {
            json!("disk")
        } else {
            json!(0)
        };
        Pattern::parse(row.name())
            .for_key(&key)
            .write(&mut mapi, samples[pick(samples.len())].clone());
    }
    for field in fields(table.rows, &[(Left, &mapi)]) {
        field.carry(&mapi, Right, &mut capi, &context());
    }
    [mapi, capi]
}

fn may_refuse(field: &Field<Context>, from: Side, source: &Value) -> bool {
    let is_unset = matches!(
        field.read(from, source, &context()),
        Reading::Known(Value::Null) | Reading::Unknown
    );
    // The zone follows the subnet, and Azure's unset subnet has no spelling in Cluster API.
    field.row.name() == "placement.availabilityZone"
        || (is_unset
            && (field.row.required || matches!(field.row.name(), "subnet" | "canIPForward")))
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn writing_a_row_in_either_direction_makes_it_compare_equal(picks in prop::collection::vec(0..60_usize, 80)) {
        for table in TABLES {
            let mut picks = picks.iter().cycle();
            let [one, other] = [(); 2].map(|()| documents(table, |count| picks.next().map_or(0, |pick| pick % count)));
            for (to, source, target) in [(Right, &one[0], &other[1]), (Left, &one[1], &other[0])] {
                for field in fields(table.rows, &[(to.other(), source), (to, target)]) {
                    let mut written = target.clone();
                    let what = format!("{} {} to {to:?}: {source} into {target}", table.provider_spec, field.row.name());
                    if field.carry(source, to, &mut written, &context()) {
                        prop_assert!(field.agree((to.other(), source), (to, &written), &context()), "{what}");
                        prop_assert_eq!(field.dropped(to, &written, &context()), field.dropped(to, target, &context()), "{}", what);
                    } else {
                        prop_assert!(may_refuse(&field, to.other(), source) && written == *target, "{what}");
                    }
                }
            }
        }
    }
}

#[test]
fn every_row_notices_a_value_that_only_one_side_has() {
    for table in TABLES {
        let ([mapi, _], [_, capi]) = (documents(table, |_| 0), documents(table, |count| count - 1));
        for field in fields(table.rows, &[(Left, &mapi)])
            .iter()
            .filter(|field| field.row.name() != "placement.availabilityZone")
        {
            assert!(
                !field.agree((Left, &mapi), (Right, &capi), &context()),
                "{} {}",
                table.provider_spec,
                field.row.name()
            );
        }
    }
}
