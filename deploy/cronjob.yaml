# The Job fails on a finding, or on input that cannot be read. Its log is the report.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: kubectl-drift
  namespace: kubectl-drift
spec:
  schedule: 17 * * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 600
      template:
        spec:
          serviceAccountName: kubectl-drift
          restartPolicy: Never
          containers:
          - name: audit
            # No image is published. Build deploy/Containerfile, push it, and put its name here.
            image: localhost/kubectl-drift:0.1.0
            args: [audit]
            resources:
              requests: {cpu: 100m, memory: 128Mi}
              limits: {memory: 512Mi}
            securityContext:
              runAsNonRoot: true
              readOnlyRootFilesystem: true
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
              seccompProfile: {type: RuntimeDefault}
