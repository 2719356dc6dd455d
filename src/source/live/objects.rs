//! Single objects of any kind that a cluster serves: reading one, and trying a write without making it.

use super::failure::Failure;
use super::session::Session;
use crate::model::Json;
use crate::model::printable::url_word;
use kube::core::Request;
use kube::core::params::{DeleteParams, GetParams, Patch, PatchParams, PostParams};
use serde_json::Value;

/// Where a cluster serves one kind, in one version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub api_version: String,
    pub plural: String,
    pub is_namespaced: bool,
}

/// A write to one object, as kubectl would send it.
pub enum Write<'w> {
    /// POST of the whole object.
    Create(&'w Value),
    /// `force` goes only with [`Patch::Apply`].
    Patch {
        patch: &'w Patch<Value>,
        force: bool,
    },
    Delete,
}

/// `/api/v1`, or `/apis/GROUP/VERSION`.
fn api_path(api_version: &str) -> String {
    match api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", url_word(group), url_word(version)),
        None => format!("/api/{}", url_word(api_version)),
    }
}

impl Resource {
    /// Makes the requests for one namespace or, with an empty one, for the whole cluster.
    pub(super) fn requests(&self, namespace: &str) -> Request {
        let (api, plural) = (api_path(&self.api_version), url_word(&self.plural));
        if namespace.is_empty() || !self.is_namespaced {
            return Request::new(format!("{api}/{plural}"));
        }
        Request::new(format!("{api}/namespaces/{}/{plural}", url_word(namespace)))
    }
}

fn unless_absent(reply: Result<Value, Failure>) -> Result<Option<Value>, Failure> {
    match reply {
        Err(failure) if failure.status() == Some(404) => Ok(None),
        reply => reply.map(Some),
    }
}

impl Session {
    /// Asks the cluster's discovery. Nothing comes back for a kind that it does not serve in that version.
    pub async fn resource(
        &self,
        api_version: &str,
        kind: &str,
    ) -> Result<Option<Resource>, Failure> {
        let Some(reply) = unless_absent(self.get_json(&api_path(api_version)).await)? else {
            return Ok(None);
        };
        // A subresource has its parent's kind, and a slash in its name.
        let is_it =
            |entry: &&Value| entry.text("kind") == kind && !entry.text("name").contains('/');
        let entry = reply.items("resources").iter().find(is_it);
        Ok(entry.map(|entry| Resource {
            api_version: api_version.to_owned(),
            plural: entry.spelt("name"),
            is_namespaced: entry.is_true("namespaced"),
        }))
    }

    /// The object as the server has it, secrets and all, or nothing if there is none.
    pub async fn object(
        &self,
        resource: &Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Value>, Failure> {
        let request = resource
            .requests(namespace)
            .get(name, &GetParams::default());
        unless_absent(self.json(request).await)
    }

    /// The server's reply to a write that it validates and admits, but does not store.
    pub async fn dry_run(
        &self,
        resource: &Resource,
        namespace: &str,
        name: &str,
        field_manager: &str,
        write: Write<'_>,
    ) -> Result<Value, Failure> {
        let requests = resource.requests(namespace);
        let field_manager = Some(field_manager.to_owned());
        let request = match write {
            Write::Create(object) => {
                let params = PostParams {
                    dry_run: true,
                    field_manager,
                };
                requests.create(&params, object.to_string().into_bytes())
            }
            Write::Patch { patch, force } => {
                let params = PatchParams {
                    dry_run: true,
                    force,
                    field_manager,
                    field_validation: None,
                };
                requests.patch(name, &params, patch)
            }
            Write::Delete => requests.delete(name, &DeleteParams::default().dry_run()),
        };
        self.json(request).await
    }
}
