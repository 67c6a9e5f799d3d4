rule_files: [../availability.rules.yml]
evaluation_interval: 1m
tests:
  - name: four of ten go
    interval: 1m
    input_series:
      - series: yarn_nodes{partition="a100", state="running"}
        values: 10x9 6x10
      - series: yarn_nodes{partition="a100", state="unhealthy"}
        values: 0x9 1x10
      - series: yarn_nodes{partition="a100", state="lost"}
        values: 0x9 3x10
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnPartitionNodesDown, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnPartitionNodesDown
        exp_alerts:
          - exp_labels: {severity: critical, partition: a100}
            exp_annotations:
              summary: A partition has lost many of its nodes.
              description: 40% of the nodes of partition a100 are lost or unhealthy.
              runbook_url: docs/runbooks/YarnPartitionNodesDown.md

  - name: none has been running since Prometheus started
    interval: 1m
    input_series:
      - series: yarn_nodes{partition="a100", state="running"}
        values: 0x20
      - series: yarn_nodes{partition="a100", state="unhealthy"}
        values: 4x20
      - series: yarn_nodes{partition="a100", state="lost"}
        values: 0x20
    alert_rule_test:
      - eval_time: 20m
        alertname: YarnPartitionNodesDown
        exp_alerts:
          - exp_labels: {severity: critical, partition: a100}
            exp_annotations:
              summary: A partition has lost many of its nodes.
              description: 100% of the nodes of partition a100 are lost or unhealthy.
              runbook_url: docs/runbooks/YarnPartitionNodesDown.md

  - name: one of ten goes
    interval: 1m
    input_series:
      - series: yarn_nodes{partition="a100", state="running"}
        values: 10x9 9x10
      - series: yarn_nodes{partition="a100", state="unhealthy"}
        values: 0x20
      - series: yarn_nodes{partition="a100", state="lost"}
        values: 0x9 1x10
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnPartitionNodesDown, exp_alerts: []}

  - name: the lost ones have been replaced
    interval: 1m
    input_series:
      - series: yarn_nodes{partition="a100", state="running"}
        values: 10x20
      - series: yarn_nodes{partition="a100", state="unhealthy"}
        values: 0x20
      - series: yarn_nodes{partition="a100", state="lost"}
        values: 0x9 8x10
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnPartitionNodesDown, exp_alerts: []}

  - name: the partition is scaled to nothing
    interval: 1m
    input_series:
      - series: yarn_nodes{partition="a100", state="running"}
        values: 10x9 0x10
      - series: yarn_nodes{partition="a100", state="unhealthy"}
        values: 0x20
      - series: yarn_nodes{partition="a100", state="lost"}
        values: 0x20
      - series: yarn_nodes{partition="a100", state="decommissioned"}
        values: 0x9 10x10
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnPartitionNodesDown, exp_alerts: []}
