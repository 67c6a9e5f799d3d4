# One cluster, with a sidecar beside each ResourceManager of its HA pair.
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
  # The rules and dashboards look for this job name.
  - job_name: yarn
    static_configs:
      # Both have one cluster label, so that queries carry on across a failover.
      - targets: [rm1.example.com:9459, rm2.example.com:9459]
        labels: {cluster: prod}
