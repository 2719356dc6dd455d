use super::{Context, Without, put, written};
use crate::families::legacy::compare::mapping::{Conversion, Reading};
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::compare::unset::{is_unset, pruned};
use crate::families::legacy::model::Json;
use serde_json::{Value, json};

/// The value of a reference that is one `tag:Name` filter with one value.
fn tag_name(reference: &Value) -> Option<&str> {
    let name = reference.word("filters[0].values[0]")?;
    (pruned(reference) == json!({"filters": [{"name": "tag:Name", "values": [name]}]}))
        .then_some(name)
}

/// Cluster API attaches these unasked; `master-sg` is the name of early 4.16.
pub const SECURITY_GROUPS: Without = Without(|group, id| {
    let role = tag_name(group).and_then(|name| name.strip_prefix(id));
    matches!(role, Some("-node" | "-lb" | "-controlplane" | "-master-sg"))
});

/// The Machine API's image. The installer's own filter stands for an image that is yet to be copied in.
pub struct Ami;

impl Conversion<Context> for Ami {
    fn read(&self, document: &Value, place: &Pattern, context: &Context) -> Reading {
        let ami = place.read(document);
        let copied = format!("{}-ami-{}", context.id, document.text("placement.region"));
        match ami.word("id") {
            Some(id) => Reading::Known(json!({ "id": id })),
            None if is_unset(ami) || tag_name(ami) == Some(&copied) => Reading::Known(Value::Null),
            None => Reading::Invalid(ami.clone()),
        }
    }
}

pub struct AmiId;

impl Conversion<Context> for AmiId {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        match place.read(document) {
            ami if ami.word("id").is_none() && !is_unset(ami) => Reading::Invalid(ami.clone()),
            ami => Reading::of(&json!({"id": ami["id"]})),
        }
    }
}

/// Cluster API has only EBS volumes: no instance store, and no way to suppress a device.
pub struct Volume;

impl Conversion<Context> for Volume {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        match place
            .path(document)
            .split_last()
            .map(|(entry, _)| entry.read(document))
        {
            Some(entry) if entry.has("noDevice") || entry.has("virtualName") => {
                Reading::Invalid(entry.clone())
            }
            _ => Reading::of(place.read(document)),
        }
    }
}

pub struct KmsKey;

impl Conversion<Context> for KmsKey {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let key = place.read(document);
        match key.word("id").or(key.word("arn")) {
            None if !is_unset(key) => Reading::Invalid(key.clone()),
            name => Reading::Known(name.into()),
        }
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let member = if value.text("").starts_with("arn:") {
            "arn"
        } else {
            "id"
        };
        written(document, place, pruned(&json!({ member: value })))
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

pub struct Subnet {
    /// A Machine whose zone is not its subnet's cannot be replaced, so the subnet is written only with its zone.
    pub needs_zone: bool,
}

impl Conversion<Context> for Subnet {
    fn read(&self, document: &Value, place: &Pattern, context: &Context) -> Reading {
        let subnet = place.read(document);
        if let Some(id) = subnet.word("id") {
            return Reading::Known(json!({ "id": id }));
        }
        let filter = |filter: &Value| {
            let values = filter.words("values", "");
            // Early 4.16 listed each subnet under its former name too.
            let is_former_name = |value: &str| {
                let rest = value.strip_prefix(&format!("{}-", context.id));
                rest.is_some_and(|rest| {
                    values.contains(&format!("{}-subnet-{rest}", context.id).as_str())
                })
            };
            json!({"name": filter["name"], "values": values.iter().filter(|value| !is_former_name(value)).collect::<Vec<_>>()})
        };
        Reading::of(
            &json!({"filters": subnet.items("filters").iter().map(filter).collect::<Value>()}),
        )
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        context: &Context,
    ) -> Option<()> {
        if self.needs_zone {
            zone_of(value, context)?;
        }
        written(document, place, value.clone())
    }
}

fn zone_of<'v>(subnet: &'v Value, context: &'v Context) -> Option<&'v str> {
    if let Some(id) = subnet.word("id") {
        return context.zones.get(id).map(String::as_str);
    }
    let mut names = subnet
        .items("filters")
        .iter()
        .flat_map(|filter| filter.words("values", ""));
    names.find_map(|name| {
        let rest = name.strip_prefix(&context.id)?.strip_prefix("-subnet-")?;
        rest.strip_prefix("private-")
            .or(rest.strip_prefix("public-"))
    })
}

/// Cluster API has no zone: it follows the subnet.
pub struct ZoneOfSubnet;

impl Conversion<Context> for ZoneOfSubnet {
    fn read(&self, document: &Value, place: &Pattern, context: &Context) -> Reading {
        zone_of(place.read(document), context)
            .map_or(Reading::Unknown, |zone| Reading::Known(zone.into()))
    }

    fn write(&self, _: &mut Value, _: &Pattern, _: &Value, _: &Context) -> Option<()> {
        None
    }
}

/// `marketType` and `spotMarketOptions` together: even empty options ask for a spot instance.
pub struct Market;

impl Conversion<Context> for Market {
    fn read(&self, document: &Value, place: &Pattern, _: &Context) -> Reading {
        let options = place.read(document);
        let market = document.word("marketType").unwrap_or(if options.is_null() {
            "OnDemand"
        } else {
            "Spot"
        });
        Reading::of(&json!({"marketType": market, "maxPrice": options["maxPrice"]}))
    }

    fn write(
        &self,
        document: &mut Value,
        place: &Pattern,
        value: &Value,
        _: &Context,
    ) -> Option<()> {
        let market = value.text("marketType");
        let implied =
            matches!(market, "Spot" | "OnDemand") && document.word("marketType").is_none();
        put(document, "marketType", (!implied).then_some(market));
        let options = match value.word("maxPrice") {
            Some(price) => json!({ "maxPrice": price }),
            None if market == "Spot" => json!({}),
            None => Value::Null,
        };
        written(document, place, options)
    }
}
