//! The built-in kinds. Each family says which of their fields it reads, and where they are listed.

use crate::model::{Kind, KindInfo, Reach};

pub const NODE: Kind = Kind(&KindInfo {
    name: "Node",
    plural: "nodes",
    short: &["no"],
    reach: Reach::Cluster,
    ..KindInfo::EVIDENCE
});
pub const DEPLOYMENT: Kind = Kind(&KindInfo {
    group: "apps",
    name: "Deployment",
    plural: "deployments",
    short: &["deploy"],
    ..KindInfo::EVIDENCE
});
pub const SECRET: Kind = Kind(&KindInfo {
    name: "Secret",
    plural: "secrets",
    ..KindInfo::EVIDENCE
});

crate::fields! {
    pub mod deployment {
        CONTAINERS: Part = "spec.template.spec.containers[*]" => container;
    }

    pub mod container {
        NAME: Text = "name";
        IMAGE: Text = "image";
    }
}
