apiVersion: v1
kind: Namespace
metadata:
  name: kubectl-drift
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubectl-drift
  namespace: kubectl-drift
