# A Job fails on a finding that is new or changed, or on input that cannot be read. Its log is the
# report. A failed Job is kept, and its alert fires, until someone deletes it.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: kubectl-drift
  namespace: kubectl-drift
spec:
  schedule: 17 * * * *
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 24
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 600
      template:
        spec:
          serviceAccountName: kubectl-drift
          restartPolicy: Never
          securityContext:
            # Lets the image's user write to the volume. Remove it on OpenShift, which picks its own.
            fsGroup: 65532
          volumes:
          - name: state
            persistentVolumeClaim: {claimName: kubectl-drift}
          containers:
          - name: audit
            # No image is published. Build deploy/Containerfile, push it, and put its name here.
            image: localhost/kubectl-drift:0.1.0
            args:
            - audit
            - --since=/state/report.json
            - --report=json=/state/report.json
            - --report=prometheus=/state/drift.prom
            volumeMounts:
            - {name: state, mountPath: /state}
            resources:
              requests: {cpu: 100m, memory: 128Mi}
              limits: {memory: 512Mi}
            securityContext:
              runAsNonRoot: true
              readOnlyRootFilesystem: true
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
              seccompProfile: {type: RuntimeDefault}
