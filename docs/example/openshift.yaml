# Someone resized the masters' Machines, but not the template that they are compared with.
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata: {name: cluster, namespace: openshift-machine-api}
spec:
  replicas: 3
  state: Active
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-machine-role: master
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: demo
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      spec:
        providerSpec:
          value:
            kind: AWSMachineProviderConfig
            ami: {id: ami-0a1b2c3d4e5f60718}
            instanceType: m6i.xlarge
            placement: {region: eu-north-1, availabilityZone: eu-north-1a}
            credentialsSecret: {name: aws-cloud-credentials}
            userDataSecret: {name: master-user-data}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-0
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-machine-role: master
spec:
  providerSpec:
    value:
      kind: AWSMachineProviderConfig
      ami: {id: ami-0a1b2c3d4e5f60718}
      instanceType: m6i.4xlarge
      placement: {region: eu-north-1, availabilityZone: eu-north-1a}
      credentialsSecret: {name: aws-cloud-credentials}
      userDataSecret: {name: master-user-data}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-1
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-machine-role: master
spec:
  providerSpec:
    value:
      kind: AWSMachineProviderConfig
      ami: {id: ami-0a1b2c3d4e5f60718}
      instanceType: m6i.4xlarge
      placement: {region: eu-north-1, availabilityZone: eu-north-1a}
      credentialsSecret: {name: aws-cloud-credentials}
      userDataSecret: {name: master-user-data}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-2
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-machine-role: master
spec:
  providerSpec:
    value:
      kind: AWSMachineProviderConfig
      ami: {id: ami-0a1b2c3d4e5f60718}
      instanceType: m6i.4xlarge
      placement: {region: eu-north-1, availabilityZone: eu-north-1a}
      credentialsSecret: {name: aws-cloud-credentials}
      userDataSecret: {name: master-user-data}
