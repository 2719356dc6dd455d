# Generated from rules.yaml, for the Prometheus Operator.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubectl-drift
  namespace: kubectl-drift
spec:
  groups:
  # From kube-state-metrics, about the CronJob in deploy/.
  - name: kubectl-drift-job
    rules:
    - alert: KubectlDriftJobFailed
      expr: kube_job_failed{namespace="kubectl-drift", condition="true"} == 1
      labels: {severity: warning}
      annotations:
        summary: kubectl drift found something new, or could not read the cluster.
        description: >-
          Read the report with `kubectl logs -n kubectl-drift job/{{ $labels.job_name }}`.
          Delete that Job to end this alert.
    - alert: KubectlDriftNotRunning
      expr: >-
        time() - (
          kube_cronjob_status_last_schedule_time{namespace="kubectl-drift"}
          or kube_cronjob_created{namespace="kubectl-drift"}
        ) > 3 * 3600
      labels: {severity: warning}
      annotations:
        summary: The CronJob {{ $labels.cronjob }} has started no audit for three hours.
        description: See whether it is suspended, with `kubectl get cronjob -n kubectl-drift`.
  # From `-o prometheus`, wherever a textfile collector or a Pushgateway serves it.
  - name: kubectl-drift-findings
    rules:
    - alert: KubectlDriftError
      expr: kubectl_drift_findings{severity="error"} > 0
      labels: {severity: critical}
      annotations:
        summary: "{{ $labels.rule }} reports an error on {{ $labels.cluster }}."
        description: >-
          A controller will fail, or will replace or destroy something.
          Run `kubectl drift audit --rule {{ $labels.rule }}` on that cluster.
    - alert: KubectlDriftClusterUnread
      expr: kubectl_drift_cluster_read == 0
      for: 2h
      labels: {severity: warning}
      annotations:
        summary: kubectl drift has not read all of {{ $labels.cluster }} for two hours.
        description: Its findings are those of the last run that could. The report says why.
