# Has the Prometheus Operator scrape the sidecars. Set the selector to your ResourceManagers' pods, and name the cluster.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: yarn-exporter
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: resourcemanager
  podMetricsEndpoints:
    - port: yarn-metrics
      interval: 30s
      relabelings:
        - {action: replace, targetLabel: job, replacement: yarn}
        - {action: replace, targetLabel: cluster, replacement: prod}
