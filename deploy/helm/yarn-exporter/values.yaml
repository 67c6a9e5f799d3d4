image:
  # Required: where you pushed the image.
  repository: ""
  # Required, unless the chart was packaged by `make chart`, which sets it to the release's version.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

yarn:
  # Required, unless simulating: the ResourceManager's web address, or those of every member of one HA set.
  urls: []
  # Hadoop user name for requests, under Hadoop's simple authentication.
  userName: ""
  tls:
    # Secret whose ca.crt signed the ResourceManager's certificate.
    caSecret: ""
    # Secret whose tls.crt and tls.key are a client certificate.
    clientSecret: ""
  kerberos:
    # Secret with a keytab under the key "keytab".
    keytabSecret: ""
    # Defaults to the keytab's first.
    principal: ""
    # The ResourceManager's principal. Defaults to HTTP/_HOST.
    spn: ""
    # The text of krb5.conf. Required with a keytab.
    config: ""

# Serve the built-in simulated cluster instead of a ResourceManager.
simulate: false

web:
  # Secret whose tls.crt and tls.key the exporter serves HTTPS with. The ServiceMonitor needs its ca.crt too,
  # and a certificate for SERVICE.NAMESPACE.svc.
  tlsSecret: ""

accounting:
  # PersistentVolumeClaim that you have made for the ledger, which outlasts the release. Without one there is no ledger.
  existingClaim: ""
  # How long a day is kept. Defaults to 2y.
  retention: ""

# Each queue's team, class and wait objective: see docs/guide/policy.md. A change is read without a restart.
policy:
  # The file's content, as YAML here or as text from --set-file policy.file=teams.yml.
  file: ""
  # Or a ConfigMap that you have made, with the file under the key "policy.yml".
  existingConfigMap: ""

# Further flags, such as --collector.per-user, and variables.
extraArgs: []
extraEnv: []

service:
  port: 9459
  annotations: {}

# Sized from docs/reference/sizing.md. There is no CPU limit, because throttling would only make scrapes late.
resources:
  requests:
    cpu: 50m
    memory: 64Mi
  limits:
    memory: 256Mi

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65534
  runAsGroup: 65534
  # Lets the exporter read its Secrets, and write its ledger.
  fsGroup: 65534
  seccompProfile:
    type: RuntimeDefault
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

serviceMonitor:
  enabled: false
  # The cluster label of the series. Defaults to the release's name.
  cluster: ""
  interval: 30s
  scrapeTimeout: 10s
  labels: {}

# The rules and dashboards cover every cluster of a Prometheus, so enable them in one release only.
prometheusRule:
  enabled: false
  labels: {}
  # Add the recorded ratios of alerts/extra, which no alert or panel reads.
  extraRules: false
  # The rest are the settings of `yarn_exporter rules`: see docs/reference/rules.md.
  # The name of the scrape job. Defaults to yarn, which the ServiceMonitor sets.
  job: ""
  # Target labels, besides instance and pod, in which the sidecars of one cluster differ.
  replicaLabels: []
  # Changes to alerts, by name. Those for one queue or team go in the policy file.
  #   YarnQueueUsageUnusual: {enabled: false}
  #   YarnQueueStarved: {for: 1h, severity: critical}
  #   YarnNodesMissing: {threshold: 0.1}
  alerts: {}
  # What the alerts' links start with. A base can hold {{ $labels.cluster }}.
  links:
    # Where you have published docs/runbooks.
    runbook: ""
    # Grafana's address. Defaults to http://localhost:3000.
    dashboard: ""
    # The exporter's address, as a browser reaches it. Defaults to http://localhost:9459.
    status: ""
dashboards:
  enabled: false
  # What Grafana's sidecar selects ConfigMaps by.
  labels:
    grafana_dashboard: "1"
  annotations: {}
