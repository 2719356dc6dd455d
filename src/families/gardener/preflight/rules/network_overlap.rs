//! Which overlaps of the shoot's networks with the destination's admission refuses.

use crate::compare::version::Version;
use crate::families::gardener::kinds::{SEED, SHOOTS, seed, shoot};
use crate::families::gardener::preflight::migration::{Migration, gardenlet_version};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Field, Known, Missing, Text, View, known};
use ipnet::{IpNet, Ipv4Net};
use std::net::Ipv4Addr;

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/network-overlap",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The shoot's networks overlap the destination's",
            cause: "An IPv6 overlap always counts. An IPv4 overlap counts before Gardener \
                    v1.117, and up to v1.123 with a highly available VPN. From v1.124 it is \
                    allowed, but then no range may touch 240.0.0.0 to 244.255.255.255.",
            consequence: "Gardener refuses to start the move.",
            remedy: "Choose a destination with other networks. For an IPv4 overlap, upgrading \
                     Gardener to v1.124 also helps.",
        },
    },
    subjects: Migration::before_restore,
    causes: &[
        Cause {
            id: "overlapping",
            test: overlapping,
        },
        Cause {
            id: "reserved",
            test: reserved,
        },
    ],
};

const OF_SHOOT: [Field<Text>; 6] = [
    shoot::NODES,
    shoot::PODS,
    shoot::SERVICES,
    shoot::NODES_IN_USE,
    shoot::PODS_IN_USE,
    shoot::SERVICES_IN_USE,
];
const OF_SEED: [Field<Text>; 3] = [seed::NODES, seed::PODS, seed::SERVICES];
/// The VPN maps overlapping ranges into these.
const RESERVED: [IpNet; 2] = [
    IpNet::V4(Ipv4Net::new_assert(Ipv4Addr::new(240, 0, 0, 0), 6)),
    IpNet::V4(Ipv4Net::new_assert(Ipv4Addr::new(244, 0, 0, 0), 8)),
];
const SINGLE_VPN_MAPS_FROM: Version = Version(1, 117, 0);
const EVERY_VPN_MAPS_FROM: Version = Version(1, 124, 0);

fn overlapping(migration: &Migration) -> Known<Faults> {
    let (object, name) = (migration.object()?, migration.destination_name()?);
    let theirs = ranges(migration.destination()?, &OF_SEED);
    let (is_checked, ipv4_counts) = (has_ipv4(object), ipv4_counts(migration));
    let is_ipv6 = |range: &Known<IpNet>| Ok(matches!(range.clone()?, IpNet::V6(_)));
    let mut faults = Faults::none();
    for own in ranges(object, &OF_SHOOT) {
        for other in &theirs {
            let both_ipv6 = known::all([is_ipv6(&own), is_ipv6(other)]);
            let counts = known::all([
                is_checked.clone(),
                known::any([both_ipv6, ipv4_counts.clone()]),
            ]);
            let fault = own.clone().and_then(|own| {
                let other = other.clone()?;
                let summary = format!("The shoot's network {own} overlaps {other} of {name}");
                migration.error_if(Ok(overlap(own, other)), summary)
            });
            faults.add(known::provided(counts, fault));
        }
    }
    Ok(faults)
}

fn reserved(migration: &Migration) -> Known<Faults> {
    let object = migration.object()?;
    let version = gardenlet_version(migration.destination()?);
    let counts = known::all([
        has_ipv4(object),
        version.map(|own| own >= EVERY_VPN_MAPS_FROM),
    ]);
    let faults = ranges(object, &OF_SHOOT).into_iter().map(|own| {
        let fault = own.and_then(|own| {
            let touches = RESERVED.iter().any(|reserved| overlap(own, *reserved));
            let summary = format!(
                "The shoot's network {own} touches 240.0.0.0 to 244.255.255.255, which the VPN \
                 reserves"
            );
            migration.error_if(Ok(touches), summary)
        });
        known::provided(counts.clone(), fault)
    });
    Ok(faults.collect())
}

fn ranges(object: View, fields: &[Field<Text>]) -> Vec<Known<IpNet>> {
    let mut ranges = Vec::new();
    for field in fields {
        ranges.extend(object.each_known(*field).into_iter().map(|text| {
            let range = text?.parse::<IpNet>();
            Ok(range
                .map_err(|_| Missing::Malformed(object.place(*field)))?
                .trunc())
        }));
    }
    ranges
}

fn overlap(a: IpNet, b: IpNet) -> bool {
    a.contains(&b) || b.contains(&a)
}

fn has_ipv4(object: View) -> Known<bool> {
    let is_default = object.each_known(shoot::IP_FAMILIES).is_empty();
    known::any([Ok(is_default), object.includes(shoot::IP_FAMILIES, "IPv4")])
}

fn ipv4_counts(migration: &Migration) -> Known<bool> {
    let version = gardenlet_version(migration.destination()?)?;
    if version >= EVERY_VPN_MAPS_FROM {
        return Ok(false);
    }
    Ok(version < SINGLE_VPN_MAPS_FROM || has_ha_vpn(migration.object()?)?)
}

fn has_ha_vpn(object: View) -> Known<bool> {
    let forced = object
        .get(shoot::HA_VPN)?
        .unwrap_or_default()
        .to_lowercase();
    forced
        .parse()
        .or_else(|_| object.has(shoot::HIGH_AVAILABILITY))
}
