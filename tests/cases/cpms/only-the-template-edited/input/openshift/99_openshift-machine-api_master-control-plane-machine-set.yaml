apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  creationTimestamp: null
  labels:
    machine.openshift.io/cluster-api-cluster: demo-7kq2x
  name: cluster
  namespace: openshift-machine-api
spec:
  replicas: 3
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: demo-7kq2x
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
  state: Active
  strategy: {}
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      failureDomains:
        aws:
        - placement:
            availabilityZone: eu-north-1a
          subnet:
            filters:
            - name: tag:Name
              values:
              - demo-7kq2x-subnet-private-eu-north-1a
            type: Filters
        - placement:
            availabilityZone: eu-north-1b
          subnet:
            filters:
            - name: tag:Name
              values:
              - demo-7kq2x-subnet-private-eu-north-1b
            type: Filters
        - placement:
            availabilityZone: eu-north-1c
          subnet:
            filters:
            - name: tag:Name
              values:
              - demo-7kq2x-subnet-private-eu-north-1c
            type: Filters
        platform: AWS
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: demo-7kq2x
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      spec:
        lifecycleHooks: {}
        metadata: {}
        providerSpec:
          value:
            ami:
              id: ami-0d54562932237bee3
            apiVersion: machine.openshift.io/v1beta1
            blockDevices:
            - ebs:
                encrypted: true
                iops: 0
                kmsKey:
                  arn: ""
                volumeSize: 250
                volumeType: gp3
            capacityReservationId: ""
            credentialsSecret:
              name: aws-cloud-credentials
            deviceIndex: 0
            iamInstanceProfile:
              id: demo-7kq2x-master-profile
            instanceType: m6i.2xlarge
            kind: AWSMachineProviderConfig
            loadBalancers:
            - name: demo-7kq2x-int
              type: network
            - name: demo-7kq2x-ext
              type: network
            metadata:
              creationTimestamp: null
            metadataServiceOptions: {}
            placement:
              region: eu-north-1
            securityGroups:
            - filters:
              - name: tag:Name
                values:
                - demo-7kq2x-node
            - filters:
              - name: tag:Name
                values:
                - demo-7kq2x-lb
            - filters:
              - name: tag:Name
                values:
                - demo-7kq2x-controlplane
            subnet: {}
            tags:
            - name: kubernetes.io/cluster/demo-7kq2x
              value: owned
            userDataSecret:
              name: master-user-data
status: {}
