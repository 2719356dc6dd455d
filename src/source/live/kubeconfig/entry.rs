//! One cluster, user or context of a kubeconfig. It need make sense only once it is used.

use super::error::KubeconfigError;
use crate::model::Json;
use kube::config::{AuthInfo, Cluster};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const PLUGIN_EXTENSION: &str = "client.authentication.k8s.io/exec";

/// The fields under `cluster`, `user` or `context`, and the file that they are in.
pub struct Entry {
    pub file: PathBuf,
    pub fields: Value,
}

impl Entry {
    pub fn cluster(&self) -> Result<Cluster, KubeconfigError> {
        let mut cluster: Cluster = self.typed()?;
        self.resolve(&mut cluster.certificate_authority);
        Ok(cluster)
    }

    pub fn user(&self) -> Result<AuthInfo, KubeconfigError> {
        let mut user: AuthInfo = self.typed()?;
        self.resolve(&mut user.client_certificate);
        self.resolve(&mut user.client_key);
        self.resolve(&mut user.token_file);
        // A bare command is looked for on PATH.
        if let Some(exec) = &mut user.exec
            && exec
                .command
                .as_ref()
                .is_some_and(|command| command.contains(std::path::is_separator))
        {
            self.resolve(&mut exec.command);
        }
        Ok(user)
    }

    /// What a cluster has to tell a credential plugin.
    pub fn plugin_config(&self) -> Value {
        let mut extensions = self.fields.items("extensions").iter();
        let ours = extensions.find(|extension| extension.text("name") == PLUGIN_EXTENSION);
        ours.map_or(Value::Null, |extension| extension["extension"].clone())
    }

    fn typed<T: DeserializeOwned>(&self) -> Result<T, KubeconfigError> {
        let mut fields = self.fields.as_object().cloned().unwrap_or_default();
        fields.remove("extensions");
        let mut fields = Value::Object(fields);
        drop_unset(&mut fields);
        // serde's own message would quote the value, so the field is found by trying each alone.
        T::deserialize(&fields).map_err(|_| {
            let mut each = fields.as_object().into_iter().flatten();
            let wrong = each.find(|(key, value)| T::deserialize(json!({ *key: value })).is_err());
            KubeconfigError::WrongField {
                path: self.file.clone(),
                field: wrong.map(|(key, _)| key.clone()).unwrap_or_default(),
            }
        })
    }

    /// A relative path starts at the file's folder.
    fn resolve(&self, path: &mut Option<String>) {
        if let Some(path) = path {
            let folder = self.file.parent().unwrap_or(Path::new(""));
            *path = folder.join(&*path).display().to_string();
        }
    }
}

/// A field that is `null` or `""` is unset. The items of a list, such as a plugin's `args`, stay.
fn drop_unset(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null() && field != "");
            fields.values_mut().for_each(drop_unset);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_unset),
        _ => {}
    }
}
