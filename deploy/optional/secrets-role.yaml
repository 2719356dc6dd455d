# Generated from the table of kinds by `kubectl-drift generate secrets-role`.
# Optional, and for Gardener seeds only. The audit asks for the Secrets' metadata alone, but RBAC cannot grant
# just that: whoever holds this role can read every Secret of the cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-drift-secrets
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubectl-drift-secrets
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubectl-drift-secrets
subjects:
- kind: ServiceAccount
  name: kubectl-drift
  namespace: kubectl-drift
