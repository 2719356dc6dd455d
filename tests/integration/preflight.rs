//! `preflight` on a batch of shoots.

pub mod landscape;
mod moves;

use crate::support::*;
use serde_json::Value;

const MOVE: &str = "preflight --garden garden.json --source-seed source.json \
                    --destination-seed input/destination-seed --to az-weu-2";

/// The garden's and the source's objects, with the shoot of a `go` case copied as `shop-N`.
pub fn seed_of(shoots: usize) -> [Vec<Value>; 2] {
    ["garden", "source-seed"].map(|side| {
        let objects = objects_under(&case("gardener/preflight-go/input").join(side));
        let (own, common): (Vec<Value>, Vec<Value>) = objects
            .into_iter()
            .partition(|object| object.to_string().contains("storefront"));
        let copies = (0..shoots).flat_map(|number| {
            own.iter().map(move |object| {
                object
                    .to_string()
                    .replace("storefront", &format!("shop-{number}"))
            })
        });
        common
            .into_iter()
            .filter(|object| object["kind"] != "Shoot")
            .chain(copies.map(|text| serde_json::from_str(&text).unwrap()))
            .collect()
    })
}

fn batch(shoots: usize, change_destination: impl Fn(&mut Value)) -> Scratch {
    let scratch = Scratch::of("gardener/preflight-go");
    let [mut garden, source] = seed_of(shoots);
    garden
        .iter_mut()
        .filter(|object| object["kind"] == "Seed" && object["metadata"]["name"] == "az-weu-2")
        .for_each(change_destination);
    scratch.write("garden.json", as_list(&garden));
    scratch.write("source.json", as_list(&source));
    scratch
}

#[test]
fn free_slots_are_counted_across_the_batch() {
    let scratch = batch(5, |seed| {
        seed["status"]["allocatable"]["shoots"] = "3".into()
    });
    let cleared = scratch
        .drift(&format!("{MOVE} -o name --verdict go"))
        .expect(1);
    assert_eq!(
        cleared.out,
        "garden-shop/shop-0\ngarden-shop/shop-1\ngarden-shop/shop-2\n"
    );
    let screen = scratch
        .drift(MOVE)
        .says("can reach the source's backup store")
        .says("nodes can reach the destination");
    assert!(
        screen.out.starts_with("3 go, 2 no-go, 0 unknown"),
        "{}",
        screen.out
    );
}

#[test]
fn one_fault_of_the_destination_is_said_once() {
    let scratch = batch(20, |seed| seed["spec"]["backup"] = Value::Null);
    assert_eq!(
        scratch
            .drift(MOVE)
            .expect(1)
            .says("20 shoots")
            .out
            .matches("has no spec.backup")
            .count(),
        1
    );
}

#[test]
fn a_deselected_rule_or_an_absent_shoot_is_no_go_ahead() {
    let scratch = batch(1, |_| {});
    scratch.drift(MOVE).expect(0);
    scratch
        .drift(&MOVE.replace("source.json", "input/destination-seed"))
        .expect(2)
        .says("no shoot to judge");
    scratch
        .drift(&format!("{MOVE} --skip cpm/network-overlap"))
        .expect(2)
        .says("Unknown: ");
    scratch
        .drift(&format!("{MOVE} --shoot shop-9"))
        .expect(2)
        .says("shop-9 is not in the input");
}

#[test]
fn the_printed_fix_command_takes_a_shoot_from_no_go_to_go() {
    let scratch = batch(1, |_| {});
    let [_, mut source] = seed_of(1);
    source
        .iter_mut()
        .filter(|object| object["kind"] == "Infrastructure")
        .for_each(|object| object["status"]["state"]["data"] = serde_json::json!({}));
    scratch.write("source.json", as_list(&source));
    let screen = scratch.drift(MOVE).expect(1).out;
    let command = screen
        .lines()
        .find_map(|line| line.trim().strip_prefix("kubectl drift "))
        .unwrap();
    scratch
        .drift(&format!("{command} --in-place --yes"))
        .says("Applied 1");
    scratch.drift(MOVE).expect(0).says("Go: ");
}
