//! What the API server refuses in a ControlPlaneMachineSet, though the operator can work with it.

use super::template::{self, Template};
use crate::compare::pattern::Pattern;
use crate::compare::selector;
use crate::families::common::machine_api::{CLUSTER_LABEL, ROLE_LABEL, TYPE_LABEL, set};
use crate::families::common::masters;
use crate::families::common::provider_spec::Platform;
use crate::model::{Json, Known, View, known};
use serde_json::Value;

/// One rule of the set's CRD or webhook.
pub struct Requirement {
    /// What is wrong if it is broken, as a clause.
    pub complaint: &'static str,
    test: Test,
}

/// Whether a requirement is broken.
enum Test {
    OfSet(fn(View) -> Known<bool>),
    OfTemplate(Platform, fn(View, &Template) -> Known<bool>),
}

pub const SETTINGS: &[Requirement] = &[
    Requirement {
        complaint: "replicas is neither 3 nor 5",
        test: Test::OfSet(|set| Ok(!matches!(masters::replicas(set)?, 3 | 5))),
    },
    Requirement {
        complaint: "state is neither Active nor Inactive",
        test: Test::OfSet(|set| {
            let state = set.get(set::STATE)?;
            Ok(set.has(set::STATE)? && !matches!(state, Some("Active" | "Inactive")))
        }),
    },
    Requirement {
        complaint: "strategy.type is neither RollingUpdate nor OnDelete",
        test: Test::OfSet(|set| {
            let strategy = set.get(set::STRATEGY)?;
            Ok(!matches!(
                strategy,
                None | Some("RollingUpdate" | "OnDelete")
            ))
        }),
    },
];

pub const LABELS: &[Requirement] = &[
    Requirement {
        complaint: "the template's labels do not match the selector",
        test: Test::OfSet(misses_selector),
    },
    Requirement {
        complaint: "the template's labels lack the cluster's name, or the role and type master",
        test: Test::OfSet(lacks_labels),
    },
];

pub const PLATFORM: &[Requirement] = &[
    Requirement {
        complaint: "the template has no internalLoadBalancer, so a new master would not serve the \
                    internal API",
        test: Test::OfTemplate(Platform::Azure, |_, template| {
            template.spec.is_empty("internalLoadBalancer")
        }),
    },
    Requirement {
        complaint: "the block device named etcd is under 10 GiB",
        test: Test::OfTemplate(Platform::OpenStack, has_small_etcd_device),
    },
    Requirement {
        complaint: "a listed rootVolume lacks its volumeType or its availabilityZone",
        test: Test::OfTemplate(Platform::OpenStack, has_half_a_volume),
    },
    Requirement {
        complaint: "template is a path that is not under /<datacenter>/vm/",
        test: Test::OfTemplate(Platform::Vsphere, |_, template| {
            let image = template.spec.text("template")?;
            let below_root = image.strip_prefix('/').unwrap_or_default();
            Ok(image.contains('/') && !below_root.contains("/vm/"))
        }),
    },
    Requirement {
        complaint: "the template sets a network, server, datacenter or datastore, which the \
                    failure domains decide",
        test: Test::OfTemplate(Platform::Vsphere, is_placed_twice),
    },
];

impl Requirement {
    pub fn is_broken(&self, set: View, template: Known<&Template>) -> Known<bool> {
        match self.test {
            Test::OfSet(test) => test(set),
            Test::OfTemplate(platform, test) => {
                let template = template?;
                Ok(template.spec.platform == platform && test(set, template)?)
            }
        }
    }
}

/// The first requirement that the set breaks.
pub fn complaint(set: View, template: Known<&Template>) -> Known<Option<&'static str>> {
    let all = SETTINGS.iter().chain(LABELS).chain(PLATFORM);
    let broken = known::find(all, |one| one.is_broken(set, template.clone()))?;
    Ok(broken.map(|requirement| requirement.complaint))
}

/// The listed names that the Infrastructure does not define.
pub fn undefined_names<'t>(template: &'t Template) -> Known<Vec<&'t str>> {
    if template.domains.definitions.is_none() || !template.has_list()? {
        return Ok(Vec::new());
    }
    let definitions = template.definitions()?;
    let names = template.list()?.iter().map(|domain| domain.name());
    Ok(names
        .filter(|name| definitions.get(name).is_none())
        .collect())
}

fn misses_selector(set: View) -> Known<bool> {
    let Some(template) = set.get(set::TEMPLATE)? else {
        return Ok(false);
    };
    Ok(!selector::matches(set.get(set::SELECTOR)?, template)?)
}

fn lacks_labels(set: View) -> Known<bool> {
    if !set.has(set::TEMPLATE)? {
        return Ok(false);
    }
    let is_not_master = |key| Ok(template::label(set, key)? != Some("master"));
    known::any([
        template::label(set, CLUSTER_LABEL).map(|name| name.is_none()),
        is_not_master(ROLE_LABEL),
        is_not_master(TYPE_LABEL),
    ])
}

fn has_small_etcd_device(_: View, template: &Template) -> Known<bool> {
    let spec = &template.spec;
    spec.at("additionalBlockDevices")?;
    let devices = Pattern::parse("additionalBlockDevices[*]").paths(&spec.value);
    known::any(devices.iter().map(|device| {
        let size = spec.at(device.key("sizeGiB"));
        known::all([
            spec.text(device.key("name")).map(|name| name == "etcd"),
            size.map(|size| size.as_i64().is_some_and(|size| size < 10)),
        ])
    }))
}

fn has_half_a_volume(set: View, _: &Template) -> Known<bool> {
    let written = set.get(set::FAILURE_DOMAINS)?.unwrap_or_default();
    let is_half = |entry: &Value| {
        let lacks = |field| entry.word(field).is_none();
        let lacks_zone = !lacks("availabilityZone") && lacks("rootVolume.availabilityZone");
        entry.has("rootVolume") && (lacks("rootVolume.volumeType") || lacks_zone)
    };
    let entries = written.at(&"openstack".into())?;
    Ok(entries.items("").iter().any(is_half))
}

fn is_placed_twice(_: View, template: &Template) -> Known<bool> {
    let spec = &template.spec;
    let mut places = Pattern::parse("network.devices[*].networkName").paths(&spec.value);
    let fixed = [
        "workspace.server",
        "workspace.datacenter",
        "workspace.datastore",
    ];
    places.extend(fixed.map(Into::into));
    let hidden = spec.at("network.devices").map(|_| false);
    let set_places = places.iter().map(|place| Ok(!spec.is_empty(place)?));
    known::all([
        template.has_list(),
        template.definitions().map(|defined| !defined.is_empty()),
        known::any(set_places.chain([hidden])),
    ])
}
