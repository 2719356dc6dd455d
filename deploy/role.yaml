# Generated from the table of kinds by `kubectl-drift generate role`.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-drift
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - list
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - clusters
  - machines
  - machinepools
  - machinesets
  verbs:
  - list
- apiGroups:
  - clusterctl.cluster.x-k8s.io
  resources:
  - providers
  verbs:
  - list
- apiGroups:
  - config.openshift.io
  resources:
  - clusterversions
  - infrastructures
  verbs:
  - list
- apiGroups:
  - core.gardener.cloud
  resources:
  - cloudprofiles
  - controllerdeployments
  - controllerinstallations
  - controllerregistrations
  - namespacedcloudprofiles
  - seeds
  - shoots
  - shootstates
  verbs:
  - list
- apiGroups:
  - extensions.gardener.cloud
  resources:
  - clusters
  - containerruntimes
  - controlplanes
  - dnsrecords
  - extensions
  - infrastructures
  - networks
  - operatingsystemconfigs
  - workers
  verbs:
  - list
- apiGroups:
  - infrastructure.cluster.x-k8s.io
  resources:
  - azuremachinepools
  - azuremachinepoolmachines
  verbs:
  - list
- apiGroups:
  - machine.openshift.io
  resources:
  - controlplanemachinesets
  - machines
  - machinehealthchecks
  - machinesets
  verbs:
  - list
- apiGroups:
  - machine.sapcloud.io
  resources:
  - machines
  - machinedeployments
  - machinesets
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubectl-drift
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubectl-drift
subjects:
- kind: ServiceAccount
  name: kubectl-drift
  namespace: kubectl-drift
