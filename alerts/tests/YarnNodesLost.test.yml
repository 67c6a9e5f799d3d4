rule_files: [../availability.rules.yml]
evaluation_interval: 1m
tests:
  - name: two of ten
    interval: 1m
    input_series:
      - series: yarn_nodes{partition="a100", state="running"}
        values: 8x20
      - series: yarn_nodes{partition="a100", state="unhealthy"}
        values: 0x20
      - series: yarn_nodes{partition="a100", state="lost"}
        values: 2x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnNodesLost, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnNodesLost
        exp_alerts:
          - exp_labels: {severity: warning, partition: a100}
            exp_annotations:
              summary: Nodes are lost.
              description: 20% of the nodes of partition a100 no longer send heartbeats.
              runbook_url: docs/runbooks/YarnNodesLost.md

  - name: one of a hundred
    interval: 1m
    input_series:
      - series: yarn_nodes{partition="a100", state="running"}
        values: 99x20
      - series: yarn_nodes{partition="a100", state="unhealthy"}
        values: 0x20
      - series: yarn_nodes{partition="a100", state="lost"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnNodesLost, exp_alerts: []}

  - name: a reboot
    interval: 1m
    input_series:
      - series: yarn_nodes{partition="a100", state="running"}
        values: 10x14 8x5
      - series: yarn_nodes{partition="a100", state="unhealthy"}
        values: 0x20
      - series: yarn_nodes{partition="a100", state="lost"}
        values: 0x14 2x5
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnNodesLost, exp_alerts: []}
