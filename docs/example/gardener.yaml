# A control plane migration has dropped the annotation that gives the subnet "-nodes" to zone 2.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Infrastructure
metadata: {name: shop, namespace: shoot--demo--shop}
spec:
  type: azure
  region: westeurope
  secretRef: {name: cloudprovider, namespace: shoot--demo--shop}
  providerConfig:
    networks:
      zones:
      - {name: 1, cidr: 10.250.32.0/19}
      - {name: 2, cidr: 10.250.0.0/19}
status:
  state:
    savedProviderStatus:
      networks:
        subnets:
        - {name: shoot--demo--shop-nodes-z1, zone: "1"}
        - {name: shoot--demo--shop-nodes, zone: "2", migrated: true}
