//! The fields that every Kubernetes object has.

crate::fields! {
    /// Kept of every kind.
    pub mod meta {
        API_VERSION: Text = "apiVersion";
        KIND: Text = "kind";
        NAME: Text = "metadata.name";
        NAMESPACE: Text = "metadata.namespace";
        UID: Text = "metadata.uid";
        RESOURCE_VERSION: Text = "metadata.resourceVersion";
        GENERATION: Int = "metadata.generation";
        LABELS: Partly = "metadata.labels";
        CREATED: Time = "metadata.creationTimestamp";
        DELETED: Time = "metadata.deletionTimestamp";
        /// `RULE[,RULE]: reason`, which accepts the object's findings of those rules.
        IGNORE: Text = r#"metadata.annotations["kubectl-drift/ignore"]"#;
    }

    /// An entry of `status.conditions`. A family declares its `reason` or `message` if it reads them.
    pub mod condition {
        TYPE: Text = "type";
        STATUS: Text = "status";
    }

    /// For a kind whose conditions are read.
    pub mod conditions {
        ALL: Part = "status.conditions[*]" => condition;
    }
}
