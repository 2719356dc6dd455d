//! The read-only `az` commands that supply Azure's side of a pool.

use crate::model::printable::shell_line;

/// Where a scale set lies in Azure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub subscription: String,
    pub group: String,
    pub name: String,
}

/// What is asked about a scale set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Query {
    ScaleSet,
    UniformVms,
    /// A Flexible set lists only stubs, so all VMs of its group are asked for.
    FlexibleVms,
}

/// One run of `az`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AzRequest {
    pub query: Query,
    pub address: Address,
}

impl Address {
    /// Nothing comes back for an id that is not safe to pass on.
    pub fn parse(id: &str) -> Option<Address> {
        let ["", _, subscription, _, group, _, _, _, name] = id.split('/').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        if ![subscription, group, name].into_iter().all(is_plain) {
            return None;
        }
        Some(Address {
            subscription: subscription.to_owned(),
            group: group.to_owned(),
            name: name.to_owned(),
        })
    }
}

/// `az` reads a value that starts with `@` from a file, and on Windows it is a batch file.
fn is_plain(part: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.()".contains(c);
    !part.is_empty() && !part.starts_with('-') && part.chars().all(is_allowed)
}

impl AzRequest {
    /// None of these commands takes `--ids`.
    pub fn arguments(&self) -> Vec<&str> {
        let address = &self.address;
        let mut words = match self.query {
            Query::ScaleSet => vec!["vmss", "show", "--name", &address.name],
            Query::UniformVms => vec!["vmss", "list-instances", "--name", &address.name],
            Query::FlexibleVms => vec!["vm", "list"],
        };
        words.extend(["--resource-group", &address.group]);
        words.extend(["--subscription", &address.subscription, "-o", "json"]);
        words
    }

    /// As it is typed in a shell.
    pub fn command(&self) -> String {
        format!("az {}", shell_line(self.arguments()))
    }
}
