# Several clusters in one Prometheus: one job, one copy of the rules, and a cluster label for each.
global:
  scrape_interval: 30s
  evaluation_interval: 30s

rule_files:
  - /usr/share/yarn_exporter/alerts/*.rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: [localhost:9093]

scrape_configs:
  - job_name: yarn
    static_configs:
      # An HA pair with a sidecar each.
      - targets: [rm1.example.com:9459, rm2.example.com:9459]
        labels: {cluster: prod}
      # One exporter for a whole cluster, whether it has one ResourceManager or several.
      - targets: [research.example.com:9459]
        labels: {cluster: research}
