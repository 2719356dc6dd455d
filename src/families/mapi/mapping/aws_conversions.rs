//! The conversions that only AWS has.

use super::collections::Without;
use super::context::{Context, Source, Target};
use crate::compare::conversion::{Conversion, Reading, Unwritable, Written};
use crate::compare::unset::{is_unset, pruned};
use crate::model::{Json, Known};
use serde_json::{Value, json};

/// The value of a reference that is one `tag:Name` filter with one value.
fn tag_name(reference: &Value) -> Option<&str> {
    let name = reference.word("filters[0].values[0]")?;
    let bare = json!({"filters": [{"name": "tag:Name", "values": [name]}]});
    (pruned(reference) == bare).then_some(name)
}

/// Cluster API attaches these unasked; `master-sg` is the name of early 4.16.
pub const SECURITY_GROUPS: Without = Without(|group, id| {
    let role = tag_name(group).and_then(|name| name.strip_prefix(id));
    matches!(role, Some("-node" | "-lb" | "-controlplane" | "-master-sg"))
});

/// The Machine API's image. The installer's own filter stands for one that is yet to be copied in.
pub struct MapiImage;

impl Conversion<Context> for MapiImage {
    fn read(&self, from: &Source) -> Known<Reading> {
        let ami = from.value()?;
        if let Some(name) = tag_name(ami) {
            let (id, region) = (from.context.id()?, from.at("placement.region")?.text(""));
            if name == format!("{id}-ami-{region}") {
                return Ok(Reading::Value(Value::Null));
            }
        }
        ImageId.read(from)
    }
}

/// An image that is named by its id, or not at all.
pub struct ImageId;

impl Conversion<Context> for ImageId {
    fn read(&self, from: &Source) -> Known<Reading> {
        let ami = from.value()?;
        if ami.word("id").is_none() && !is_unset(ami) {
            return Ok(Reading::Invalid(ami.clone()));
        }
        Ok(Reading::of(&json!({"id": ami["id"]})))
    }
}

/// Cluster API has only EBS volumes: no instance store, and no way to suppress a device.
pub struct Volume;

impl Conversion<Context> for Volume {
    fn read(&self, from: &Source) -> Known<Reading> {
        let name = from.value()?;
        if from.beside("noDevice")?.is_null() && from.beside("virtualName")?.is_null() {
            return Ok(Reading::of(name));
        }
        Ok(Reading::Invalid(name.clone()))
    }
}

/// The Machine API's `{id}` or `{arn}`, as the one text that Cluster API has.
pub struct KmsKey;

impl Conversion<Context> for KmsKey {
    fn read(&self, from: &Source) -> Known<Reading> {
        let key = from.value()?;
        Ok(match key.word("id").or(key.word("arn")) {
            None if !is_unset(key) => Reading::Invalid(key.clone()),
            name => Reading::Value(name.into()),
        })
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if value.text("").starts_with("arn:") {
            return to.set(json!({ "arn": value }));
        }
        to.set(pruned(&json!({ "id": value })))
    }
}

/// A key's id or alias equals an ARN that ends in it.
pub fn same_key(a: &Value, b: &Value) -> bool {
    let names = |arn: &str, key: &str| {
        !key.is_empty()
            && (arn.ends_with(&format!(":key/{key}")) || arn.ends_with(&format!(":{key}")))
    };
    a == b || names(a.text(""), b.text("")) || names(b.text(""), a.text(""))
}

/// A subnet's id, or else its filters.
pub struct Subnet {
    /// A Machine whose zone is not its subnet's cannot be replaced, so the two are written together.
    pub needs_zone: bool,
}

impl Conversion<Context> for Subnet {
    fn read(&self, from: &Source) -> Known<Reading> {
        let subnet = from.value()?;
        if let Some(id) = subnet.word("id") {
            return Ok(Reading::Value(json!({ "id": id })));
        }
        let mut filters = Vec::new();
        for filter in subnet.items("filters") {
            let mut names = filter.words("values", "");
            if names.len() > 1 {
                names = without_former_names(&names, from.context.id()?);
            }
            filters.push(json!({"name": filter["name"], "values": names}));
        }
        Ok(Reading::of(&json!({ "filters": filters })))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if self.needs_zone && zone_of(value, to.context)?.is_none() {
            return Err(Unwritable);
        }
        to.set(value.clone())
    }
}

/// Early 4.16 listed each subnet under its former name too.
fn without_former_names<'n>(names: &[&'n str], id: &str) -> Vec<&'n str> {
    let is_former = |name: &str| {
        let rest = name.strip_prefix(&format!("{id}-"));
        rest.is_some_and(|rest| names.contains(&format!("{id}-subnet-{rest}").as_str()))
    };
    let current = names.iter().copied().filter(|name| !is_former(name));
    current.collect()
}

fn zone_of<'v>(subnet: &'v Value, context: &'v Context) -> Known<Option<&'v str>> {
    if let Some(id) = subnet.word("id") {
        return context.zone_of_subnet(id);
    }
    let prefix = format!("{}-subnet-", context.id()?);
    let filters = subnet.items("filters").iter();
    let mut names = filters.flat_map(|filter| filter.words("values", ""));
    Ok(names.find_map(|name| {
        let rest = name.strip_prefix(&prefix)?;
        rest.strip_prefix("private-")
            .or(rest.strip_prefix("public-"))
    }))
}

/// Cluster API has no zone: it follows the subnet.
pub struct ZoneOfSubnet;

impl Conversion<Context> for ZoneOfSubnet {
    fn read(&self, from: &Source) -> Known<Reading> {
        let zone = zone_of(from.value()?, from.context)?;
        Ok(zone.map_or(Reading::NotCompared, |zone| Reading::Value(zone.into())))
    }

    fn write(&self, _: &mut Target, _: &Value) -> Written {
        Err(Unwritable)
    }
}

/// `marketType` and `spotMarketOptions` together: even empty options ask for a spot instance.
pub struct Market;

const SPOT: &str = "Spot";
const ON_DEMAND: &str = "OnDemand";

impl Conversion<Context> for Market {
    fn read(&self, from: &Source) -> Known<Reading> {
        let options = from.value()?;
        let implied = if options.is_null() { ON_DEMAND } else { SPOT };
        let market = from.at("marketType")?.word("").unwrap_or(implied);
        let both = json!({"marketType": market, "maxPrice": options["maxPrice"]});
        Ok(Reading::of(&both))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let market = value.text("marketType");
        if !matches!(market, SPOT | ON_DEMAND) || to.document.word("marketType").is_some() {
            to.put("marketType", market);
        }
        to.set(match value.word("maxPrice") {
            Some(price) => json!({ "maxPrice": price }),
            None if market == SPOT => json!({}),
            None => Value::Null,
        })
    }
}
