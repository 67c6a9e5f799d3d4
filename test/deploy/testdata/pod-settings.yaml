imagePullSecrets: [{name: registry}]
extraArgs: [--collector.per-user]
extraEnv: [{name: YARN_EXPORTER_LOG_LEVEL, value: debug}]
podAnnotations: {example.com/owner: data}
podLabels: {team: data}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: masters, operator: Exists}]
affinity:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: topology.kubernetes.io/zone
service:
  port: 80
  annotations: {prometheus.io/scrape: "true"}
