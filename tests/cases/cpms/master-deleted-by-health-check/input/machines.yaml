apiVersion: v1
items:
- apiVersion: machine.openshift.io/v1beta1
  kind: Machine
  metadata:
    creationTimestamp: '2026-02-03T09:14:07Z'
    finalizers:
    - machine.machine.openshift.io
    generation: 3
    labels:
      machine.openshift.io/cluster-api-cluster: prod-9fj4c
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
    name: prod-9fj4c-master-0
    namespace: openshift-machine-api
    ownerReferences:
    - apiVersion: machine.openshift.io/v1
      blockOwnerDeletion: true
      controller: true
      kind: ControlPlaneMachineSet
      name: cluster
      uid: 001e1ab8-5a1e-4c0d-9b7e-ac1f6c3f9b88
    resourceVersion: '48347'
    uid: 001e39a7-5a1e-4c0d-9b7e-ac1f6c4134a1
  spec:
    lifecycleHooks:
      preDrain:
      - name: EtcdQuorumOperator
        owner: clusteroperator/etcd
    metadata: {}
    providerID: azure:///subscriptions/000f3de3-5a1e-4c0d-9b7e-ac1f6b7b0c85/resourceGroups/prod-9fj4c-rg/providers/Microsoft.Compute/virtualMachines/prod-9fj4c-master-0
    providerSpec:
      value:
        acceleratedNetworking: true
        apiVersion: machine.openshift.io/v1beta1
        credentialsSecret:
          name: azure-cloud-credentials
          namespace: openshift-machine-api
        diagnostics: {}
        image:
          offer: ''
          publisher: ''
          resourceID: /resourceGroups/prod-9fj4c-rg/providers/Microsoft.Compute/galleries/gallery_prod_9fj4c/images/prod-9fj4c-gen2/versions/latest
          sku: ''
          version: ''
        internalLoadBalancer: prod-9fj4c-internal
        kind: AzureMachineProviderSpec
        location: centralus
        managedIdentity: prod-9fj4c-identity
        metadata:
          creationTimestamp: null
        networkResourceGroup: prod-9fj4c-rg
        osDisk:
          cachingType: ReadWrite
          diskSettings: {}
          diskSizeGB: 1024
          managedDisk:
            securityProfile:
              diskEncryptionSet: {}
            storageAccountType: Premium_LRS
          osType: Linux
        publicIP: false
        publicLoadBalancer: prod-9fj4c
        resourceGroup: prod-9fj4c-rg
        securityProfile:
          settings: {}
        subnet: prod-9fj4c-master-subnet
        userDataSecret:
          name: master-user-data
        vmSize: Standard_D8s_v3
        vnet: prod-9fj4c-vnet
        zone: 1
  status:
    addresses:
    - address: 10.0.1.21
      type: InternalIP
    lastUpdated: '2026-04-29T08:00:00Z'
    nodeRef:
      kind: Node
      name: prod-9fj4c-master-0
    phase: Running
- apiVersion: machine.openshift.io/v1beta1
  kind: Machine
  metadata:
    creationTimestamp: '2026-03-11T14:02:40Z'
    deletionTimestamp: '2026-11-02T03:10:00Z'
    finalizers:
    - machine.machine.openshift.io
    generation: 3
    labels:
      machine.openshift.io/cluster-api-cluster: prod-9fj4c
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
    name: prod-9fj4c-master-q8zrw-1
    namespace: openshift-machine-api
    ownerReferences:
    - apiVersion: machine.openshift.io/v1
      blockOwnerDeletion: true
      controller: true
      kind: ControlPlaneMachineSet
      name: cluster
      uid: 001e1ab8-5a1e-4c0d-9b7e-ac1f6c3f9b88
    resourceVersion: '48484'
    uid: 001e5896-5a1e-4c0d-9b7e-ac1f6c42cdba
  spec:
    lifecycleHooks:
      preDrain:
      - name: EtcdQuorumOperator
        owner: clusteroperator/etcd
    metadata: {}
    providerID: azure:///subscriptions/000f3de3-5a1e-4c0d-9b7e-ac1f6b7b0c85/resourceGroups/prod-9fj4c-rg/providers/Microsoft.Compute/virtualMachines/prod-9fj4c-master-q8zrw-1
    providerSpec:
      value:
        acceleratedNetworking: true
        apiVersion: machine.openshift.io/v1beta1
        credentialsSecret:
          name: azure-cloud-credentials
          namespace: openshift-machine-api
        diagnostics: {}
        image:
          offer: ''
          publisher: ''
          resourceID: /resourceGroups/prod-9fj4c-rg/providers/Microsoft.Compute/galleries/gallery_prod_9fj4c/images/prod-9fj4c-gen2/versions/latest
          sku: ''
          version: ''
        internalLoadBalancer: prod-9fj4c-internal
        kind: AzureMachineProviderSpec
        location: centralus
        managedIdentity: prod-9fj4c-identity
        metadata:
          creationTimestamp: null
        networkResourceGroup: prod-9fj4c-rg
        osDisk:
          cachingType: ReadWrite
          diskSettings: {}
          diskSizeGB: 1024
          managedDisk:
            securityProfile:
              diskEncryptionSet: {}
            storageAccountType: Premium_LRS
          osType: Linux
        publicIP: false
        publicLoadBalancer: prod-9fj4c
        resourceGroup: prod-9fj4c-rg
        securityProfile:
          settings: {}
        subnet: prod-9fj4c-master-subnet
        userDataSecret:
          name: master-user-data
        vmSize: Standard_D8s_v3
        vnet: prod-9fj4c-vnet
        zone: '2'
  status:
    addresses:
    - address: 10.0.2.22
      type: InternalIP
    lastUpdated: '2026-04-29T08:00:00Z'
    nodeRef:
      kind: Node
      name: prod-9fj4c-master-q8zrw-1
    phase: Deleting
- apiVersion: machine.openshift.io/v1beta1
  kind: Machine
  metadata:
    creationTimestamp: '2026-02-03T09:14:07Z'
    finalizers:
    - machine.machine.openshift.io
    generation: 3
    labels:
      machine.openshift.io/cluster-api-cluster: prod-9fj4c
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
    name: prod-9fj4c-master-2
    namespace: openshift-machine-api
    ownerReferences:
    - apiVersion: machine.openshift.io/v1
      blockOwnerDeletion: true
      controller: true
      kind: ControlPlaneMachineSet
      name: cluster
      uid: 001e1ab8-5a1e-4c0d-9b7e-ac1f6c3f9b88
    resourceVersion: '48621'
    uid: 001e7785-5a1e-4c0d-9b7e-ac1f6c4466d3
  spec:
    lifecycleHooks:
      preDrain:
      - name: EtcdQuorumOperator
        owner: clusteroperator/etcd
    metadata: {}
    providerID: azure:///subscriptions/000f3de3-5a1e-4c0d-9b7e-ac1f6b7b0c85/resourceGroups/prod-9fj4c-rg/providers/Microsoft.Compute/virtualMachines/prod-9fj4c-master-2
    providerSpec:
      value:
        acceleratedNetworking: true
        apiVersion: machine.openshift.io/v1beta1
        credentialsSecret:
          name: azure-cloud-credentials
          namespace: openshift-machine-api
        diagnostics: {}
        image:
          offer: ''
          publisher: ''
          resourceID: /resourceGroups/prod-9fj4c-rg/providers/Microsoft.Compute/galleries/gallery_prod_9fj4c/images/prod-9fj4c-gen2/versions/latest
          sku: ''
          version: ''
        internalLoadBalancer: prod-9fj4c-internal
        kind: AzureMachineProviderSpec
        location: centralus
        managedIdentity: prod-9fj4c-identity
        metadata:
          creationTimestamp: null
        networkResourceGroup: prod-9fj4c-rg
        osDisk:
          cachingType: ReadWrite
          diskSettings: {}
          diskSizeGB: 1024
          managedDisk:
            securityProfile:
              diskEncryptionSet: {}
            storageAccountType: Premium_LRS
          osType: Linux
        publicIP: false
        publicLoadBalancer: prod-9fj4c
        resourceGroup: prod-9fj4c-rg
        securityProfile:
          settings: {}
        subnet: prod-9fj4c-master-subnet
        userDataSecret:
          name: master-user-data
        vmSize: Standard_D8s_v3
        vnet: prod-9fj4c-vnet
        zone: '3'
  status:
    addresses:
    - address: 10.0.3.23
      type: InternalIP
    lastUpdated: '2026-04-29T08:00:00Z'
    nodeRef:
      kind: Node
      name: prod-9fj4c-master-2
    phase: Running
- apiVersion: machine.openshift.io/v1beta1
  kind: Machine
  metadata:
    creationTimestamp: '2026-02-03T09:14:07Z'
    finalizers:
    - machine.machine.openshift.io
    generation: 3
    labels:
      machine.openshift.io/cluster-api-cluster: prod-9fj4c
      machine.openshift.io/cluster-api-machine-role: worker
      machine.openshift.io/cluster-api-machine-type: worker
    name: prod-9fj4c-worker-centralus1-h5m2x
    namespace: openshift-machine-api
    resourceVersion: '48758'
    uid: 001e9674-5a1e-4c0d-9b7e-ac1f6c45ffec
  spec:
    lifecycleHooks: {}
    metadata: {}
    providerID: azure:///subscriptions/000f3de3-5a1e-4c0d-9b7e-ac1f6b7b0c85/resourceGroups/prod-9fj4c-rg/providers/Microsoft.Compute/virtualMachines/prod-9fj4c-worker-centralus1-h5m2x
    providerSpec:
      value:
        acceleratedNetworking: true
        apiVersion: machine.openshift.io/v1beta1
        credentialsSecret:
          name: azure-cloud-credentials
          namespace: openshift-machine-api
        diagnostics: {}
        image:
          offer: ''
          publisher: ''
          resourceID: /resourceGroups/prod-9fj4c-rg/providers/Microsoft.Compute/galleries/gallery_prod_9fj4c/images/prod-9fj4c-gen2/versions/latest
          sku: ''
          version: ''
        internalLoadBalancer: prod-9fj4c-internal
        kind: AzureMachineProviderSpec
        location: centralus
        managedIdentity: prod-9fj4c-identity
        metadata:
          creationTimestamp: null
        networkResourceGroup: prod-9fj4c-rg
        osDisk:
          cachingType: ReadWrite
          diskSettings: {}
          diskSizeGB: 1024
          managedDisk:
            securityProfile:
              diskEncryptionSet: {}
            storageAccountType: Premium_LRS
          osType: Linux
        publicIP: false
        publicLoadBalancer: prod-9fj4c
        resourceGroup: prod-9fj4c-rg
        securityProfile:
          settings: {}
        subnet: prod-9fj4c-master-subnet
        userDataSecret:
          name: master-user-data
        vmSize: Standard_D4s_v3
        vnet: prod-9fj4c-vnet
        zone: '1'
  status:
    addresses:
    - address: 10.0.4.24
      type: InternalIP
    lastUpdated: '2026-04-29T08:00:00Z'
    nodeRef:
      kind: Node
      name: prod-9fj4c-worker-centralus1-h5m2x
    phase: Running
kind: List
metadata:
  resourceVersion: ''
