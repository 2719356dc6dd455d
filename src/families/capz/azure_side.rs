//! Which of Azure's records is a pool's scale set, and how to get it if none is.

use super::Pool;
use super::record::Record;
use crate::families::legacy::Missing;
use crate::families::legacy::model::printable::shell_line;
use crate::families::legacy::model::{Json, Obj, World};
use std::sync::Arc;

pub fn scale_set(world: &World, pool: &Obj, cluster: &str) -> Option<Arc<Record>> {
    if let Some(id) = pool.word("spec.providerID") {
        return world
            .external
            .get(&id.trim_start_matches("azure://").to_lowercase())
            .and_then(Record::of);
    }
    let shortened = pool.text("spec.template.osDisk.osType") == "Windows" && pool.name.len() > 9;
    let name = pool
        .name
        .get(pool.name.len().saturating_sub(5)..)
        .filter(|_| shortened)
        .map_or(pool.name.clone(), |end| format!("win-{end}"));
    let tag = format!("sigs.k8s.io_cluster-api-provider-azure_cluster_{cluster}");
    let mut named = world
        .external
        .values()
        .filter_map(Record::of)
        .filter(|record| {
            record.scale_set.is_none()
                && record.name().eq_ignore_ascii_case(&name)
                && record.tags.contains_key(&tag)
        });
    named.next().filter(|_| named.next().is_none())
}

impl<'w> Pool<'w> {
    /// The arguments of the read-only `az` commands that supply Azure's side.
    pub fn az_commands(&self) -> Vec<Vec<String>> {
        let id = self
            .object
            .text("spec.providerID")
            .trim_start_matches("azure://");
        let ["", _, subscription, _, group, _, _, _, name] = id.split('/').collect::<Vec<_>>()[..]
        else {
            return Vec::new();
        };
        // az reads a value that starts with @ from a file, and on Windows it is a batch file.
        let is_plain = |part: &str| {
            !part.starts_with('-')
                && part
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.()".contains(c))
        };
        if !id.split('/').all(is_plain) {
            return Vec::new();
        }
        let instances: &[&str] = if self.is_flexible() {
            &["vm", "list"]
        } else {
            &["vmss", "list-instances", "--name", name]
        };
        let commands = [
            vec!["vmss", "show", "--ids", id],
            [
                instances,
                &["--resource-group", group, "--subscription", subscription],
            ]
            .concat(),
        ];
        commands
            .iter()
            .map(|words| {
                words
                    .iter()
                    .chain(&["-o", "json"])
                    .map(|word| (*word).to_owned())
                    .collect()
            })
            .collect()
    }

    pub fn azure(&self) -> Result<Arc<Record>, Missing> {
        self.scale_set.clone().ok_or_else(|| {
            let command = |words: &Vec<String>| format!("az {}", shell_line(words));
            let commands: Vec<String> = self.az_commands().iter().map(command).collect();
            let commands = if commands.is_empty() {
                "az vmss list -o json".to_owned()
            } else {
                commands.join("; ")
            };
            format!("Azure's side is not in the input (use --az, or add the output of: {commands})")
                .into()
        })
    }
}
