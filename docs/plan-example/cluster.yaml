# A small OpenShift cluster at rest: three masters, and two workers.
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata: {name: cluster}
spec: {}
status:
  infrastructureName: demo
  platformStatus: {type: AWS, aws: {region: eu-north-1}}
---
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata: {name: cluster, namespace: openshift-machine-api}
spec:
  replicas: 3
  state: Active
  strategy: {type: RollingUpdate}
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: demo
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: demo
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      failureDomains:
        platform: AWS
        aws:
        - placement: {availabilityZone: eu-north-1a}
        - placement: {availabilityZone: eu-north-1b}
        - placement: {availabilityZone: eu-north-1c}
      spec:
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1beta1
            kind: AWSMachineProviderConfig
            ami: {id: ami-0a1b2c3d4e5f60718}
            instanceType: m6i.xlarge
            placement: {region: eu-north-1}
            credentialsSecret: {name: aws-cloud-credentials}
            userDataSecret: {name: master-user-data}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-0
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: master
    machine.openshift.io/cluster-api-machine-type: master
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      ami: {id: ami-0a1b2c3d4e5f60718}
      instanceType: m6i.xlarge
      placement: {region: eu-north-1, availabilityZone: eu-north-1a}
      credentialsSecret: {name: aws-cloud-credentials}
      userDataSecret: {name: master-user-data}
status: {phase: Running, nodeRef: {name: demo-master-0}}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-1
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: master
    machine.openshift.io/cluster-api-machine-type: master
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      ami: {id: ami-0a1b2c3d4e5f60718}
      instanceType: m6i.xlarge
      placement: {region: eu-north-1, availabilityZone: eu-north-1b}
      credentialsSecret: {name: aws-cloud-credentials}
      userDataSecret: {name: master-user-data}
status: {phase: Running, nodeRef: {name: demo-master-1}}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-2
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: master
    machine.openshift.io/cluster-api-machine-type: master
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      ami: {id: ami-0a1b2c3d4e5f60718}
      instanceType: m6i.xlarge
      placement: {region: eu-north-1, availabilityZone: eu-north-1c}
      credentialsSecret: {name: aws-cloud-credentials}
      userDataSecret: {name: master-user-data}
status: {phase: Running, nodeRef: {name: demo-master-2}}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: demo-worker-a, namespace: openshift-machine-api}
spec:
  replicas: 2
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: demo
      machine.openshift.io/cluster-api-machineset: demo-worker-a
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
        machine.openshift.io/cluster-api-machineset: demo-worker-a
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          ami: {id: ami-0a1b2c3d4e5f60718}
          instanceType: m5.large
          placement: {region: eu-north-1, availabilityZone: eu-north-1a}
          credentialsSecret: {name: aws-cloud-credentials}
          userDataSecret: {name: worker-user-data}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-worker-a-7xk2p
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machine-type: worker
    machine.openshift.io/cluster-api-machineset: demo-worker-a
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      ami: {id: ami-0a1b2c3d4e5f60718}
      instanceType: m5.large
      placement: {region: eu-north-1, availabilityZone: eu-north-1a}
      credentialsSecret: {name: aws-cloud-credentials}
      userDataSecret: {name: worker-user-data}
status: {phase: Running, nodeRef: {name: demo-worker-a-7xk2p}}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-worker-a-9qd4w
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machine-type: worker
    machine.openshift.io/cluster-api-machineset: demo-worker-a
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      ami: {id: ami-0a1b2c3d4e5f60718}
      instanceType: m5.large
      placement: {region: eu-north-1, availabilityZone: eu-north-1a}
      credentialsSecret: {name: aws-cloud-credentials}
      userDataSecret: {name: worker-user-data}
status: {phase: Running, nodeRef: {name: demo-worker-a-9qd4w}}
---
apiVersion: v1
kind: Node
metadata:
  name: demo-master-0
  labels:
    node-role.kubernetes.io/master: ""
    node.kubernetes.io/instance-type: m6i.xlarge
    topology.kubernetes.io/zone: eu-north-1a
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: demo-master-1
  labels:
    node-role.kubernetes.io/master: ""
    node.kubernetes.io/instance-type: m6i.xlarge
    topology.kubernetes.io/zone: eu-north-1b
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: demo-master-2
  labels:
    node-role.kubernetes.io/master: ""
    node.kubernetes.io/instance-type: m6i.xlarge
    topology.kubernetes.io/zone: eu-north-1c
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: demo-worker-a-7xk2p
  labels:
    node-role.kubernetes.io/worker: ""
    node.kubernetes.io/instance-type: m5.large
    topology.kubernetes.io/zone: eu-north-1a
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: demo-worker-a-9qd4w
  labels:
    node-role.kubernetes.io/worker: ""
    node.kubernetes.io/instance-type: m5.large
    topology.kubernetes.io/zone: eu-north-1a
status:
  conditions: [{type: Ready, status: "True"}]
