//! Failure domains: taken out of a provider spec, put into one, and sorted as the operator does.

use super::definitions::{self, Definitions};
use super::domain::Domain;
use super::flaw::Flaw;
use crate::compare::typed::as_written;
use crate::compare::unset::{is_unset, pruned};
use crate::families::common::provider_spec::{Facts, Platform, Spec};
use crate::model::{Cluster, Json, Known, Missing, Path};
use serde_json::{Value, json};

struct Part {
    /// In the operator's sort key. `A/B` is `A:{B:…}`.
    label: &'static str,
    /// In an entry of the list, and in the provider spec.
    path: &'static str,
}

const fn part(label: &'static str, path: &'static str) -> Part {
    Part { label, path }
}

const AWS: &[Part] = &[
    part("AvailabilityZone", "placement.availabilityZone"),
    part("Subnet", "subnet"),
];
const AZURE: &[Part] = &[part("Zone", "zone"), part("Subnet", "subnet")];
const GCP: &[Part] = &[part("Zone", "zone")];
const NAMED: &[Part] = &[part("Name", "name")];
const OPENSTACK: &[Part] = &[
    part("AvailabilityZone", "availabilityZone"),
    part("RootVolume/AvailabilityZone", "rootVolume.availabilityZone"),
    part("RootVolume/VolumeType", "rootVolume.volumeType"),
];
/// The types of an AWS subnet reference, in the order in which they are looked for. Each names,
/// in lower case, the member that holds it.
const SUBNET_TYPES: [&str; 3] = ["ID", "Filters", "ARN"];

/// The domains of one platform in one cluster.
#[derive(Clone)]
pub struct Domains<'w> {
    platform: Platform,
    /// Where the list holds only names: what they stand for.
    pub definitions: Option<Known<Definitions>>,
    id: Known<&'w str>,
}

impl<'w> Domains<'w> {
    pub fn of(cluster: &Cluster, platform: Platform, facts: &Facts<'w>) -> Domains<'w> {
        let are_named = matches!(platform, Platform::Nutanix | Platform::Vsphere);
        Domains {
            platform,
            definitions: are_named.then(|| Definitions::of(cluster, platform)),
            id: facts.id.clone(),
        }
    }

    fn parts(&self) -> &'static [Part] {
        match self.platform {
            Platform::Aws => AWS,
            Platform::Azure => AZURE,
            Platform::Gcp => GCP,
            Platform::OpenStack => OPENSTACK,
            Platform::Nutanix | Platform::Vsphere => NAMED,
            Platform::Generic => &[],
        }
    }

    fn set_parts<'d>(&self, domain: &'d Domain) -> impl Iterator<Item = (&Part, &'d Value)> {
        let pairs = self.parts().iter().zip(&domain.0);
        pairs.filter(|(_, value)| !value.is_null())
    }

    /// The key of `failureDomains` that holds the list.
    pub fn list_key(&self) -> String {
        self.platform.name().to_lowercase()
    }

    /// The fields of a provider spec that a domain decides.
    pub fn fields(&self) -> Vec<Path> {
        if self.definitions.is_some() {
            return definitions::fields(self.platform).map(Path::from).into();
        }
        self.parts().iter().map(|part| part.path.into()).collect()
    }

    /// The domain that an entry of the list stands for.
    pub fn listed(&self, entry: &Value) -> Domain {
        let part = |part: &Part| {
            let value = entry.at(part.path);
            let named = SUBNET_TYPES.into_iter().find(|own| value["type"] == *own);
            canonical(value, named)
        };
        Domain(self.parts().iter().map(part).collect())
    }

    /// The domain that a spec lies in.
    pub fn extract(&self, spec: &Spec) -> Known<Domain> {
        if let Some(definitions) = &self.definitions {
            let definitions = definitions.as_ref().map_err(Missing::clone)?;
            return Ok(Domain(vec![definitions.name_of(spec)?.into()]));
        }
        let part = |part: &Part| {
            let value = spec.whole(part.path)?;
            let mut types = SUBNET_TYPES.into_iter();
            let first_set = types.find(|own| value.has(&own.to_lowercase()));
            Ok(canonical(value, first_set))
        };
        Ok(Domain(self.parts().iter().map(part).collect::<Known<_>>()?))
    }

    /// Puts the domain into the spec. One that is not known makes its fields unknown.
    pub fn inject(&self, domain: Known<&Domain>, spec: &mut Spec) -> Result<(), Flaw> {
        match (domain, &self.definitions) {
            (Err(missing), _) => self.forget(&missing, spec),
            (_, Some(Err(missing))) => self.forget(missing, spec),
            (Ok(domain), Some(Ok(defined))) => defined.inject(domain.name(), &self.id, spec)?,
            (Ok(domain), None) => {
                for (part, value) in self.set_parts(domain) {
                    if !part.path.starts_with("rootVolume.") || spec.value["rootVolume"].is_object()
                    {
                        let mut value = value.clone();
                        Path::from("type").remove(&mut value);
                        spec.put(part.path, Ok(value));
                    }
                }
            }
        }
        Ok(())
    }

    fn forget(&self, missing: &Missing, spec: &mut Spec) {
        for field in self.fields() {
            spec.put(field, Err(missing.clone()));
        }
    }

    /// Takes out of a written spec each field that every entry of the list would put back.
    pub fn clear(&self, list: &[Domain], spec: &mut Value) {
        if list.is_empty() {
            return;
        }
        if self.definitions.is_some() {
            return definitions::clear(self.platform, spec);
        }
        for (position, part) in self.parts().iter().enumerate() {
            if list.iter().all(|domain| !domain.0[position].is_null()) {
                as_written(&part.path.into(), spec).remove(spec);
            }
        }
    }

    /// The value of `failureDomains` that lists these.
    pub fn written(&self, list: &[Domain]) -> Value {
        if list.is_empty() {
            return Value::Null;
        }
        let entries: Value = list.iter().map(|domain| self.entry(domain)).collect();
        json!({"platform": self.platform.name(), self.list_key(): entries})
    }

    fn entry(&self, domain: &Domain) -> Value {
        let mut entry = json!({});
        if self.platform == Platform::Azure {
            entry["zone"] = "".into();
        }
        for (part, value) in self.set_parts(domain) {
            Path::from(part.path).set(&mut entry, value.clone());
        }
        entry
    }

    /// The distinct domains, sorted. None if one of them is wholly empty, which no list can say.
    pub fn list_of(&self, mut held: Vec<Domain>) -> Option<Vec<Domain>> {
        if held.iter().any(Domain::is_empty) {
            return None;
        }
        self.sort(&mut held);
        held.dedup();
        Some(held)
    }

    pub fn sort(&self, list: &mut [Domain]) {
        list.sort_by_cached_key(|domain| self.sort_key(domain));
    }

    /// Go's rendering of the domain, which the operator sorts by.
    fn sort_key(&self, domain: &Domain) -> String {
        let (mut outer, mut inner) = (Vec::new(), Vec::new());
        let mut group = "";
        for (part, value) in self.set_parts(domain) {
            match part.label.split_once('/') {
                Some((within, label)) => {
                    group = within;
                    inner.push(format!("{label}:{}", rendered(value)));
                }
                None => outer.push(format!("{}:{}", part.label, rendered(value))),
            }
        }
        if !inner.is_empty() {
            outer.push(format!("{group}:{{{}}}", inner.join(", ")));
        }
        if outer.is_empty() {
            return String::new();
        }
        format!("{}}}", outer.join(", "))
    }
}

/// One spelling of a part: text, a subnet reference of that type, or null.
fn canonical(value: &Value, subnet_type: Option<&str>) -> Value {
    if !value.is_object() {
        return pruned(&value.spelt("").into());
    }
    let Some(subnet_type) = subnet_type else {
        return Value::Null;
    };
    let key = subnet_type.to_lowercase();
    let mut member = value[&key].clone();
    if !is_unset(&member) {
        member = pruned(&member);
    }
    json!({"type": subnet_type, key: member})
}

fn rendered(part: &Value) -> String {
    let Some(subnet_type) = part.word("type") else {
        return part.spelt("");
    };
    let filter = |filter: &Value| {
        let values = filter.words("values", "").join(" ");
        format!("{{Name:{} Values:[{values}]}}", filter.text("name"))
    };
    let member = if subnet_type == "Filters" {
        let filters: Vec<String> = part.items("filters").iter().map(filter).collect();
        format!("&[{}]", filters.join(" "))
    } else {
        part.spelt(&subnet_type.to_lowercase())
    };
    format!("{{Type:{subnet_type}, Value:{member}}}")
}
