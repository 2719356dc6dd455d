//! Failure domains: taken out of a provider spec, put into one, and sorted as the operator sorts them.

use super::named_domains;
use super::provider_spec::Platform;
use crate::families::legacy::compare::unset::{is_unset, pruned};
use crate::families::legacy::model::{Json, Path};
use serde_json::{Value, json};

/// One value for each part of the platform's domains; null where it is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain(Vec<Value>);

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
/// The members of an AWS subnet reference, in the order in which they are looked for.
const SUBNET_FORMS: [(&str, &str); 3] = [("ID", "id"), ("Filters", "filters"), ("ARN", "arn")];

/// The domains of one platform in one cluster.
#[derive(Clone, Copy)]
pub struct Domains<'a> {
    pub platform: Platform,
    pub infrastructure: &'a Value,
    pub id: &'a str,
}

impl Domains<'_> {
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

    /// The list holds only names, and the Infrastructure says what they stand for.
    pub fn are_named(&self) -> bool {
        matches!(self.platform, Platform::Nutanix | Platform::Vsphere)
    }

    pub fn list_key(&self) -> String {
        self.platform.name().to_lowercase()
    }

    /// The fields of a provider spec that a domain decides.
    pub fn fields(&self) -> Vec<Path> {
        match self.are_named() {
            true => named_domains::fields(self.platform)
                .iter()
                .map(|field| Path::from(*field))
                .collect(),
            false => self.parts().iter().map(|part| part.path.into()).collect(),
        }
    }

    pub fn listed(&self, entry: &Value) -> Domain {
        self.read(entry, |subnet, (form, _)| subnet.text("type") == *form)
    }

    pub fn extract(&self, spec: &Value) -> Domain {
        match self.are_named() {
            true => Domain(vec![named_domains::name_of(self, spec).into()]),
            false => self.read(spec, |subnet, (_, member)| subnet.has(member)),
        }
    }

    fn read(&self, from: &Value, is_form: fn(&Value, &(&str, &str)) -> bool) -> Domain {
        let value = |part: &Part| {
            match from.at(part.path) {
            subnet @ Value::Object(_) => {
                SUBNET_FORMS.iter().find(|form| is_form(subnet, form)).map_or(Value::Null, |(form, member)| {
                    let value = &subnet[member];
                    json!({"type": form, *member: if is_unset(value) { value.clone() } else { pruned(value) }})
                })
            }
            scalar => pruned(&scalar.spelt("").into()),
        }
        };
        Domain(self.parts().iter().map(value).collect())
    }

    /// Fails with the name that the Infrastructure does not define.
    pub fn inject(&self, domain: &Domain, spec: &mut Value) -> Result<(), String> {
        if self.are_named() {
            return named_domains::inject(self, domain.name(), spec);
        }
        for (part, value) in self
            .parts()
            .iter()
            .zip(&domain.0)
            .filter(|(_, value)| !value.is_null())
        {
            if !part.path.starts_with("rootVolume.") || spec.has("rootVolume") {
                let mut value = value.clone();
                Path::from("type").remove(&mut value);
                Path::from(part.path).set(spec, value);
            }
        }
        Ok(())
    }

    /// Takes out of a spec, as written, each field that every entry of the list would put back.
    pub fn clear(&self, list: &[Domain], spec: &mut Value) {
        if self.are_named() {
            return named_domains::clear(self.platform, spec);
        }
        for (position, part) in self.parts().iter().enumerate() {
            if list.iter().all(|domain| !domain.0[position].is_null()) {
                crate::families::legacy::compare::typed::as_written(&part.path.into(), spec)
                    .remove(spec);
            }
        }
    }

    /// The domain as an entry of the list.
    pub fn entry(&self, domain: &Domain) -> Value {
        let mut entry = if self.platform == Platform::Azure {
            json!({"zone": ""})
        } else {
            json!({})
        };
        for (part, value) in self
            .parts()
            .iter()
            .zip(&domain.0)
            .filter(|(_, value)| !value.is_null())
        {
            Path::from(part.path).set(&mut entry, value.clone());
        }
        entry
    }

    /// Go's rendering of the domain, which the operator sorts by.
    pub fn sort_key(&self, domain: &Domain) -> String {
        let (mut outer, mut inner, mut group) = (Vec::new(), Vec::new(), "");
        for (part, value) in self
            .parts()
            .iter()
            .zip(&domain.0)
            .filter(|(_, value)| !value.is_null())
        {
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
            String::new()
        } else {
            format!("{}}}", outer.join(", "))
        }
    }
}

fn rendered(value: &Value) -> String {
    let filter = |filter: &Value| {
        format!(
            "{{Name:{} Values:[{}]}}",
            filter.text("name"),
            filter.words("values", "").join(" ")
        )
    };
    let inner = match value.text("type") {
        "" => return value.spelt(""),
        "Filters" => format!(
            "&[{}]",
            value
                .items("filters")
                .iter()
                .map(filter)
                .collect::<Vec<_>>()
                .join(" ")
        ),
        form => value.spelt(&form.to_lowercase()),
    };
    format!("{{Type:{}, Value:{inner}}}", value.text("type"))
}

impl Domain {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Value::is_null)
    }

    pub fn name(&self) -> &str {
        self.0.first().map_or("", |name| name.text(""))
    }

    /// With each empty part filled from the template's domain.
    pub fn completed(&self, template: &Domain) -> Domain {
        Domain(
            self.0
                .iter()
                .zip(&template.0)
                .map(|(own, base)| if own.is_null() { base } else { own }.clone())
                .collect(),
        )
    }

    /// For people.
    pub fn describe(&self) -> String {
        let text = |value: &Value| match value
            .word("id")
            .or(value.word("arn"))
            .or(value.word("filters[0].values[0]"))
        {
            Some(subnet) => subnet.to_owned(),
            None => value.spelt(""),
        };
        let parts: Vec<String> = self
            .0
            .iter()
            .filter(|value| !value.is_null())
            .map(text)
            .collect();
        if parts.is_empty() {
            "no domain".into()
        } else {
            parts.join(" / ")
        }
    }
}
