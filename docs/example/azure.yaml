# A gallery image with a purchase plan, under the strategy of upstream's template.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata: {name: workers, namespace: demo}
spec:
  location: westeurope
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}
  template:
    vmSize: Standard_D4s_v5
    image:
      computeGallery:
        gallery: images
        name: node
        version: 1.33.4
        plan: {publisher: acme, offer: linux, sku: gen2}
