# The same kind of edit, twice. One replaces every master, and the other reaches no machine.
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata: {name: cluster, namespace: openshift-machine-api}
spec:
  template:
    machines_v1beta1_machine_openshift_io:
      spec:
        providerSpec:
          value:
            instanceType: m6i.2xlarge
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: demo-worker-a, namespace: openshift-machine-api}
spec:
  template:
    spec:
      providerSpec:
        value:
          instanceType: m6i.large
