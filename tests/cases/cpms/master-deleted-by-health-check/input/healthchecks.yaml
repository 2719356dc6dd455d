apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata:
  name: control-plane-health
  namespace: openshift-machine-api
spec:
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-machine-role: master
  unhealthyConditions:
  - status: 'False'
    timeout: 300s
    type: Ready
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata:
  name: machine-api-termination-handler
  namespace: openshift-machine-api
spec:
  selector:
    matchLabels:
      machine.openshift.io/interruptible-instance: ''
  unhealthyConditions:
  - status: 'False'
    timeout: 300s
    type: Ready
