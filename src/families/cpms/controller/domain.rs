//! One failure domain.

use crate::model::Json;
use serde_json::Value;

/// One value for each part of the platform's domains, null where that part is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain(pub(super) Vec<Value>);

impl Domain {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Value::is_null)
    }

    pub fn has_every_part(&self) -> bool {
        !self.0.iter().any(Value::is_null)
    }

    /// Its first part: the zone, or the name that the Infrastructure defines.
    pub fn name(&self) -> &str {
        self.0.first().map_or("", |name| name.text(""))
    }

    /// With each empty part filled from the template's domain.
    pub fn completed(&self, template: &Domain) -> Domain {
        let pairs = self.0.iter().zip(&template.0);
        let parts = pairs.map(|(own, base)| if own.is_null() { base } else { own });
        Domain(parts.cloned().collect())
    }
}

impl std::fmt::Display for Domain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_empty() {
            return f.write_str("no failure domain");
        }
        let text = |part: &Value| {
            let mut subnet = ["id", "arn", "filters[0].values[0]"].iter();
            let subnet = subnet.find_map(|member| part.word(member));
            subnet.map_or_else(|| part.spelt(""), str::to_owned)
        };
        let parts = self.0.iter().filter(|part| !part.is_null());
        f.write_str(&parts.map(text).collect::<Vec<_>>().join(" / "))
    }
}
