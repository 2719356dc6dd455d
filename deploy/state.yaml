# Holds the last report, so that a run can tell what is new.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: kubectl-drift
  namespace: kubectl-drift
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
