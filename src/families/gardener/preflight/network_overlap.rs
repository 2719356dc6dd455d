use super::Move;
use crate::families::gardener::Check;
use crate::families::gardener::{Embedded, SHOOTS};
use crate::families::legacy::compare::version::Version;
use crate::families::legacy::model::{Json, Kind};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use ipnet::IpNet;

pub const RULE: Rule<Check> = Rule {
    id: "cpm/network-overlap",
    subjects: SHOOTS,
    evidence: &[crate::families::legacy::kinds::SEED],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Move(|plan, outcome| plan.before_restore(outcome, check)),
    explanation: Explanation {
        title: "The shoot's networks overlap the destination's",
        cause: "An IPv6 overlap always counts. An IPv4 overlap counts before Gardener v1.117, and up to v1.123 with a highly available VPN. From v1.124 it is allowed, but then no range may touch 240.0.0.0 to 244.255.255.255.",
        consequence: "Admission refuses the binding.",
        remedy: "Choose a destination with other networks, or upgrade Gardener first.",
    },
};

const NETWORKS: [&str; 3] = ["nodes", "pods", "services"];
const RESERVED: [&str; 2] = ["240.0.0.0/6", "244.0.0.0/8"];

fn check(plan: &Move, outcome: &mut Outcome) -> Decided {
    let (shoot, seed, name) = (
        plan.object()?,
        plan.destination()?,
        plan.destination_name()?,
    );
    let families = shoot.words("spec.networking.ipFamilies", "");
    if !families.is_empty() && !families.contains(&"IPv4") {
        return Ok(());
    }
    let own = NETWORKS.iter().flat_map(|network| {
        shoot
            .at("spec.networking")
            .word(network)
            .into_iter()
            .chain(shoot.at("status.networking").words(network, ""))
    });
    let own = parsed(own, outcome);
    let theirs = parsed(
        NETWORKS
            .iter()
            .filter_map(|network| seed.at("spec.networks").word(network)),
        outcome,
    );
    let version = Version::parse(seed.text("status.gardener.version"));

    for (range, other) in own
        .iter()
        .flat_map(|range| theirs.iter().map(move |other| (range, other)))
        .filter(|(a, b)| overlap(a, b))
    {
        let counts = match version {
            _ if matches!(range, IpNet::V6(_)) => true,
            Some(version) => version < Version(1, 117, 0) || (version < Version(1, 124, 0) && has_ha_vpn(shoot)),
            None => return Err(format!("networks overlap, and whether that matters depends on the gardenlet version of {name}, which is unknown").into()),
        };
        plan.report_faults(
            [(
                counts,
                format!("The shoot's network {range} overlaps {other} of {name}"),
            )],
            outcome,
        )?;
    }
    let reserved = parsed(
        RESERVED
            .into_iter()
            .filter(|_| version >= Some(Version(1, 124, 0))),
        outcome,
    );
    let touching = own
        .iter()
        .filter(|range| reserved.iter().any(|reserved| overlap(range, reserved)));
    plan.report_faults(
        touching.map(|range| {
            (
                true,
                format!("The shoot's network {range} touches the ranges that the VPN reserves"),
            )
        }),
        outcome,
    )
}

fn parsed<'t>(ranges: impl Iterator<Item = &'t str>, outcome: &mut Outcome) -> Vec<IpNet> {
    let parse = |text: &str| {
        text.parse::<IpNet>()
            .map_err(|_| outcome.skip(format!("the network {text} is masked, or is no CIDR")))
            .ok()
    };
    ranges
        .filter_map(parse)
        .map(|range| range.trunc())
        .collect()
}

fn overlap(a: &IpNet, b: &IpNet) -> bool {
    a.contains(b) || b.contains(a)
}

fn has_ha_vpn(shoot: Embedded) -> bool {
    let forced = shoot
        .annotation("alpha.control-plane.shoot.gardener.cloud/high-availability-vpn")
        .to_lowercase()
        .parse();
    forced.unwrap_or(shoot.has("spec.controlPlane.highAvailability"))
}
