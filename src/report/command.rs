//! The `fix` command that a report prints beside a finding.

use super::groups::Group;
use super::outcome::{Invocation, Report};
use crate::model::printable::shell_line;
use crate::model::{Cluster, Fix, Obj, Severity};
use std::collections::BTreeSet;

impl Report<'_> {
    /// The `fix` command for a group, with the same inputs as this run.
    pub fn fix_command(&self, group: &Group, fix: &Fix) -> String {
        let Invocation {
            inputs,
            contexts,
            shoots,
            ..
        } = self.invocation;
        let mut words = inputs.clone();
        let mut add = |flag: &str, value: &str| words.extend([flag.to_owned(), value.to_owned()]);
        // Gardener's objects join across clusters, so its fixes need them all.
        let joins = group.first().subject.shoot().is_some();
        let involved = contexts.iter().filter(|context| {
            joins
                || group
                    .findings
                    .iter()
                    .any(|finding| *finding.object.cluster == ***context)
        });
        involved.for_each(|context| add("--context", context));
        let own: BTreeSet<&str> = group
            .findings
            .iter()
            .filter_map(|finding| finding.subject.shoot())
            .collect();
        if self.audit.is_preflight() {
            let named: Vec<&str> = if own.len() <= 3 {
                own.into_iter().collect()
            } else {
                shoots.iter().map(String::as_str).collect()
            };
            named.into_iter().for_each(|shoot| add("--shoot", shoot));
        }
        add("--rule", group.first().rule);
        add("--strategy", fix.strategy);
        if group.first().severity == Severity::Info {
            add("--fail-on", "info");
        }
        let origins = || fix.patches.iter().map(|patch| &patch.object);
        let is_live = |object: &Obj| {
            object.origin.file.is_none()
                && self
                    .world
                    .cluster(&object.cluster)
                    .is_some_and(Cluster::is_live)
        };
        // A plain export gets neither flag. Its dry run says what each would do.
        if origins().all(|object| object.origin.editable.is_some() && object.uid.is_none()) {
            words.push("--in-place".into());
        } else if origins().any(|object| object.origin.editable.is_none() && !is_live(object)) {
            add("--emit", "drift-fix");
        }
        format!("kubectl drift fix {}", shell_line(words))
    }
}
