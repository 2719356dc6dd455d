//! Requests about an object that has been read: its present state, and a patch to it.

use super::failure::Failure;
use super::pages::resource_of;
use super::session::Session;
use crate::model::{Json, Object};
use kube::core::params::{Patch, PatchParams};
use serde_json::Value;

const FIELD_MANAGER: &str = "kubectl-drift";

impl Session {
    /// The object as the server has it now, or nothing if it is gone.
    pub(super) async fn present(&self, object: &Object) -> Result<Option<Value>, Failure> {
        let resource = resource_of(object.kind, object.version());
        self.object(&resource, &object.namespace, &object.name)
            .await
    }

    /// Whether the object is known to have been written or deleted since it was read.
    pub async fn has_changed(&self, object: &Object) -> bool {
        match self.present(object).await {
            Ok(Some(now)) => {
                now.word("metadata.resourceVersion") != object.resource_version.as_deref()
            }
            Ok(None) => true,
            Err(_) => false,
        }
    }

    /// Sends RFC 6902 operations, and returns the object that results.
    pub async fn patch(
        &self,
        object: &Object,
        subresource: Option<&str>,
        operations: &[Value],
        dry_run: bool,
    ) -> Result<Value, Failure> {
        let operations = serde_json::from_value(operations.into())
            .map_err(|_| Failure::BadRequest("the patch is not valid RFC 6902".into()))?;
        let patch = Patch::<()>::Json(operations);
        let params = PatchParams {
            dry_run,
            field_manager: Some(FIELD_MANAGER.into()),
            ..PatchParams::default()
        };
        let requests = resource_of(object.kind, object.version()).requests(&object.namespace);
        let request = match subresource {
            Some(subresource) => {
                requests.patch_subresource(subresource, &object.name, &params, &patch)
            }
            None => requests.patch(&object.name, &params, &patch),
        };
        self.json(request).await
    }
}
