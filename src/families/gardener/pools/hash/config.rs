//! How an extension hashes a pool's `providerConfig`: whole, or by a table of its fields.

use super::ingredient::Reading;
use crate::compare::quantity;
use crate::compare::version::Version;
use crate::families::gardener::pools::pool::{Form, Pool};
use crate::families::gardener::pools::setting::Setting;
use crate::model::{Json, Known, Path};
use serde_json::Value;

/// Only the autoscaler reads it, so newer extensions leave it out of the hash.
pub const VIRTUAL_CAPACITY: &str = "nodeTemplate.virtualCapacity";

/// A row of a provider's table.
pub enum Row {
    /// An item, unless it is absent.
    Optional(&'static str),
    /// An item, with the text that stands for it when it is absent or empty.
    Always(&'static str, &'static str),
    /// Rows inside a map, if that is there.
    Within(&'static str, &'static [Row]),
    /// Rows inside each entry of a list.
    Each(&'static str, &'static [Row]),
}

/// What one extension hashes of a `providerConfig`, and since when.
pub struct ConfigTable {
    /// The first release of the extension that hashes it as this model has it.
    pub modelled_since: Version,
    /// The first release that knows `rows`.
    pub rows_since: Version,
    /// The first Kubernetes version whose pools are hashed by `rows`.
    pub rows_for: Version,
    pub rows: &'static [Row],
}

impl ConfigTable {
    pub fn form_in(&self, extension: Version) -> Form {
        if extension < self.rows_since {
            Form::AlwaysRaw
        } else {
            Form::Current
        }
    }

    pub fn takes_rows(&self, pool: &Pool) -> Known<bool> {
        Ok(pool.form == Form::Current && pool.kubernetes()? >= self.rows_for)
    }

    pub fn read<'w>(&self, pool: &Pool<'w>) -> Known<Reading<'w>> {
        let config = pool.config();
        let mut reading = Reading::at(config);
        if !config.is_set()? {
            return Ok(reading);
        }
        if self.takes_rows(pool)? {
            add_capacity(&mut reading, config.at("nodeTemplate.capacity"))?;
            add_rows(&mut reading, config, self.rows)?;
        } else {
            reading.add(raw(config.value()?, pool.form), config);
        }
        Ok(reading)
    }
}

fn add_capacity<'w>(reading: &mut Reading<'w>, capacity: Setting<'w>) -> Known<()> {
    for (name, place) in capacity.named_entries()? {
        let nanos = quantity::nanos(&place.value()?).ok_or_else(|| place.malformed())?;
        let rounded_up = nanos / quantity::ONE + i128::from(nanos % quantity::ONE > 0);
        reading.add(format!("{name}={rounded_up}"), place);
    }
    Ok(())
}

pub fn add_rows<'w>(reading: &mut Reading<'w>, parent: Setting<'w>, rows: &[Row]) -> Known<()> {
    for row in rows {
        match *row {
            Row::Optional(key) => reading.add_if_set(parent.at(key))?,
            Row::Always(key, default) => {
                let place = parent.at(key);
                let text = place.text()?.filter(|text| !text.is_empty());
                reading.add(text.unwrap_or(default), place);
            }
            Row::Within(key, inner) => {
                if parent.at(key).is_set()? {
                    add_rows(reading, parent.at(key), inner)?;
                }
            }
            Row::Each(key, inner) => {
                for entry in parent.at(key).entries()? {
                    add_rows(reading, entry, inner)?;
                }
            }
        }
    }
    Ok(())
}

/// The bytes that a seed's API server gives the extension: compact, sorted, and with Go's escapes.
fn raw(mut config: Value, form: Form) -> String {
    if form == Form::Current
        && Path::from(VIRTUAL_CAPACITY).remove(&mut config).is_some()
        && config.at("nodeTemplate") == &serde_json::json!({})
    {
        Path::from("nodeTemplate").remove(&mut config);
    }
    let escaped_by_go = ['<', '>', '&', '\u{2028}', '\u{2029}'];
    escaped_by_go.iter().fold(config.to_string(), |text, sign| {
        text.replace(*sign, &format!("\\u{:04x}", u32::from(*sign)))
    })
}
