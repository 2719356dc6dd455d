//! Single objects of any kind that a cluster serves: reading one, and trying a write without making it.

use super::failure::Failure;
use super::session::Session;
use crate::model::Json;
use crate::model::printable::url_word;
use crate::model::{KindName, Path, split_api_version};
use futures_util::{StreamExt, stream};
use kube::core::Request;
use kube::core::params::{
    DeleteParams, GetParams, ListParams, Patch, PatchParams, PostParams, ValidationDirective,
};
use kube::core::request::Error as RequestError;
use serde_json::{Value, json};

const GROUPS_AT_ONCE: usize = 8;

/// Where a cluster serves one kind, in one version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub api_version: String,
    pub plural: String,
    pub is_namespaced: bool,
}

/// A write to one object, as kubectl would send it.
pub enum Write {
    /// POST of the whole object. A key that the kind lacks refuses it.
    Create(Value),
    Patch {
        patch: Patch<Value>,
        /// Only with [`Patch::Apply`].
        is_forced: bool,
        /// A key that the kind lacks refuses it, and is not dropped.
        is_strict: bool,
    },
    Delete,
}

impl Write {
    /// The right that it takes.
    pub fn verb(&self) -> &'static str {
        match self {
            Write::Create(_) => "create",
            Write::Patch { .. } => "patch",
            Write::Delete => "delete",
        }
    }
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
        let name = KindName::Exact {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
        };
        Ok(self.resources_in(api_version, &name).await?.pop())
    }

    /// Every kind that the word may mean, each in its group's preferred version.
    pub async fn resources_named(&self, name: &KindName) -> Result<Vec<Resource>, Failure> {
        let groups = self.get_json("/apis").await?;
        let mut versions = groups.words("groups", "preferredVersion.groupVersion");
        versions.push("v1");
        let asked = stream::iter(versions).map(|version| self.resources_in(version, name));
        let replies: Vec<_> = asked.buffered(GROUPS_AT_ONCE).collect().await;
        // A group whose server is down keeps no other from being found.
        Ok(replies.into_iter().flatten().flatten().collect())
    }

    async fn resources_in(
        &self,
        api_version: &str,
        name: &KindName,
    ) -> Result<Vec<Resource>, Failure> {
        let reply = unless_absent(self.get_json(&api_path(api_version)).await)?.unwrap_or_default();
        let (group, _) = split_api_version(api_version);
        let is_named = |entry: &&Value| {
            let others = [vec![entry.text("name")], entry.words("shortNames", "")].concat();
            // A subresource has its parent's kind, and a slash in its name.
            !entry.text("name").contains('/') && name.fits(group, entry.text("kind"), &others)
        };
        let resource = |entry: &Value| Resource {
            api_version: api_version.to_owned(),
            plural: entry.spelt("name"),
            is_namespaced: entry.is_true("namespaced"),
        };
        Ok(reply
            .items("resources")
            .iter()
            .filter(is_named)
            .map(resource)
            .collect())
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

    /// The same for the objects of that name in every namespace.
    pub async fn objects_named(
        &self,
        resource: &Resource,
        name: &str,
    ) -> Result<Vec<Value>, Failure> {
        let params = ListParams::default().fields(&format!("metadata.name={name}"));
        let list = self.json(resource.requests("").list(&params)).await?;
        let kind = list.text("kind").trim_end_matches("List");
        let mut objects = list.items("items").to_vec();
        // The items of built-in and aggregated kinds come without these.
        for object in &mut objects {
            Path::from("apiVersion").set(object, &*resource.api_version);
            Path::from("kind").set(object, kind);
        }
        Ok(objects)
    }

    /// The server's reply to a write that it validates and admits, but does not store.
    pub async fn dry_run(
        &self,
        resource: &Resource,
        namespace: &str,
        name: &str,
        field_manager: &str,
        write: &Write,
    ) -> Result<Value, Failure> {
        let requests = resource.requests(namespace);
        let field_manager = Some(field_manager.to_owned());
        let request = match write {
            Write::Create(object) => {
                let params = PostParams {
                    dry_run: true,
                    field_manager,
                };
                requests
                    .create(&params, object.to_string().into_bytes())
                    .and_then(made_strict)
            }
            Write::Patch {
                patch,
                is_forced,
                is_strict,
            } => {
                let params = PatchParams {
                    dry_run: true,
                    force: *is_forced,
                    field_manager,
                    field_validation: is_strict.then_some(ValidationDirective::Strict),
                };
                requests.patch(name, &params, patch)
            }
            Write::Delete => requests.delete(name, &DeleteParams::default().dry_run()),
        };
        self.json(request).await
    }

    /// Whether the user has the right to do that to the object. Asking stores nothing.
    pub async fn may(
        &self,
        verb: &str,
        resource: &Resource,
        namespace: &str,
        name: &str,
    ) -> Result<bool, Failure> {
        let review = json!({
            "apiVersion": "authorization.k8s.io/v1",
            "kind": "SelfSubjectAccessReview",
            "spec": {"resourceAttributes": {
                "verb": verb,
                "group": split_api_version(&resource.api_version).0,
                "resource": resource.plural,
                "namespace": namespace,
                "name": name,
            }},
        });
        let params = PostParams {
            dry_run: true,
            field_manager: None,
        };
        let reviews = Request::new("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews");
        let request = reviews.create(&params, review.to_string().into_bytes());
        Ok(self.json(request).await?.is_true("status.allowed"))
    }
}

/// kube has no parameter for it on a POST.
fn made_strict(request: http::Request<Vec<u8>>) -> Result<http::Request<Vec<u8>>, RequestError> {
    let (mut head, body) = request.into_parts();
    let uri = format!("{}&fieldValidation=Strict", head.uri).parse::<http::Uri>();
    head.uri = uri.map_err(|error| RequestError::BuildRequest(error.into()))?;
    Ok(http::Request::from_parts(head, body))
}
