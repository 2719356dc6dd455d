//! How a script calls kubectl, so that it reaches the cluster that was read, as the same user.

use crate::compare::patch;
use crate::fix::homes::Homes;
use crate::model::printable::{printable, shell_line};
use crate::model::{Object, Op, Patch};
use serde_json::Value;
use std::sync::Arc;

const COMMENT_WIDTH: usize = 98;

/// The operations, after tests of the object's uid and of the values that they overwrite.
pub fn guarded(object: &Object, before: &Value, ops: &[Op]) -> Vec<Value> {
    let uid = object
        .uid
        .as_deref()
        .map(|uid| patch::test(&"metadata.uid".into(), &uid.into()));
    uid.into_iter().chain(patch::guarded(before, ops)).collect()
}

pub fn comment(text: &str) -> String {
    let text = printable(text);
    textwrap::wrap(&text, COMMENT_WIDTH)
        .iter()
        .map(|line| format!("# {line}\n"))
        .collect()
}

/// The clusters that a script patches. Each has a shell function, and an argument in this order.
#[derive(Default)]
pub struct Clusters(Vec<Arc<str>>);

impl Clusters {
    /// Returns whether the cluster is new.
    pub fn add(&mut self, name: &Arc<str>) -> bool {
        let is_new = !self.0.contains(name);
        if is_new {
            self.0.push(name.clone());
        }
        is_new
    }

    /// The command, but for the patch itself. No name can be taken for a flag, or for shell syntax.
    pub fn patch_command(&self, patch: &Patch) -> String {
        let (object, info) = (&patch.object, patch.object.kind.info());
        let number = self
            .0
            .iter()
            .position(|name| *name == object.cluster)
            .unwrap_or(0)
            + 1;
        let mut words = vec![format!(
            "{}.{}.{}/{}",
            info.plural,
            object.version(),
            info.group,
            object.name
        )];
        let namespace = if object.namespace.is_empty() {
            info.home
        } else {
            Some(&*object.namespace)
        };
        words.extend(namespace.map(|namespace| format!("--namespace={namespace}")));
        words.extend(
            patch
                .subresource()
                .map(|name| format!("--subresource={name}")),
        );
        format!(
            "kubectl{number} patch {} --type=json --field-manager=kubectl-drift",
            shell_line(words)
        )
    }

    /// The start of a script: what it is for, its usage, and the functions.
    pub fn preamble(
        &self,
        script: &str,
        purpose: &str,
        remarks: &[String],
        homes: Homes,
    ) -> String {
        let argument = |name: &Arc<str>| {
            if homes.sessions.get(name).is_some() {
                " [CONTEXT]"
            } else {
                " CONTEXT"
            }
        };
        let usage = format!(
            "sh {script}{}",
            self.0.iter().map(argument).collect::<String>()
        );
        let mut text =
            format!("#!/bin/sh\n# {purpose}\n# Usage: {usage}    (set KUBECTL=oc to use oc)\n#\n");
        text.extend(remarks.iter().map(|remark| comment(remark)));
        text.push_str("set -eu\nhere=$(dirname -- \"$0\")\nkubectl=${KUBECTL:-kubectl}\n");
        for (number, name) in (1..).zip(&self.0) {
            text.push('\n');
            text.push_str(&function(number, name, &usage, homes));
        }
        text
    }

    /// What the scripts cannot carry, for the screen.
    pub fn caveats(&self, homes: Homes) -> Vec<String> {
        self.0
            .iter()
            .filter_map(|name| caveat(name, homes))
            .collect()
    }
}

fn function(number: usize, cluster: &str, usage: &str, homes: Homes) -> String {
    let by_context = format!("\"$kubectl\" --context=\"$context{number}\" \"$@\"");
    let Some(session) = homes.sessions.get(cluster) else {
        return format!(
            "{}context{number}=${{{number}:?name the kubeconfig context: {usage}}}\n\
             kubectl{number}() {{\n  {by_context}\n}}\n",
            comment(&format!("The context of the cluster {cluster}."))
        );
    };
    let about = format!(
        "The cluster {cluster}, reached as it was read. A context given as argument {number} replaces all of these flags."
    );
    format!(
        "{}{}context{number}=${{{number}:-}}\nkubectl{number}() {{\n  if [ -n \"$context{number}\" ]; then\n    \
         {by_context}\n  else\n    \"$kubectl\" {} \"$@\"\n  fi\n}}\n",
        comment(&about),
        caveat(cluster, homes)
            .map(|caveat| comment(&caveat))
            .unwrap_or_default(),
        shell_line(&session.access().flags)
    )
}

fn caveat(cluster: &str, homes: Homes) -> Option<String> {
    let access = homes.sessions.get(cluster)?.access();
    let lost = if access.kubeconfig_was_pipe {
        "Its kubeconfig came through a pipe, which cannot be read again"
    } else if access.omits_credential {
        "The token or password that was given for it is never written down"
    } else {
        return None;
    };
    Some(format!(
        "The script may not reach {cluster} as the same user. {lost}, so give the script a context as its argument."
    ))
}
