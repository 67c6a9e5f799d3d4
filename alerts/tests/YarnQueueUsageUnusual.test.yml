rule_files: [../recording.rules.yml, ../history.rules.yml]
evaluation_interval: 5m
group_eval_order: [yarn-accounting, yarn-history]
tests:
  - name: six times its usual
    interval: 5m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 10x863 60x36
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}
        values: 100x900
    alert_rule_test:
      - {eval_time: 72h45m, alertname: YarnQueueUsageUnusual, exp_alerts: []}
      - eval_time: 75h
        alertname: YarnQueueUsageUnusual
        exp_alerts:
          - exp_labels: {severity: warning, resource: yarn.io/gpu, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue's usage is far from anything in its last week.
              description: root.ml held 60 yarn.io/gpu on partition a100 on average over the last hour, far outside its usual range.
              runbook_url: docs/runbooks/YarnQueueUsageUnusual.md

  - name: a steady service stops
    interval: 5m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 50x863 0x36
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}
        values: 100x900
    alert_rule_test:
      - eval_time: 75h
        alertname: YarnQueueUsageUnusual
        exp_alerts:
          - exp_labels: {severity: warning, resource: yarn.io/gpu, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue's usage is far from anything in its last week.
              description: root.ml held 0 yarn.io/gpu on partition a100 on average over the last hour, far outside its usual range.
              runbook_url: docs/runbooks/YarnQueueUsageUnusual.md

  - name: a nightly batch
    interval: 5m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 80x35 10x251 80x35 10x251 80x35 10x251 80x36
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}
        values: 100x900
    alert_rule_test:
      - {eval_time: 75h, alertname: YarnQueueUsageUnusual, exp_alerts: []}

  - name: ten times its usual, and still small
    interval: 5m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 1x863 10x36
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}
        values: 100x900
    alert_rule_test:
      - {eval_time: 75h, alertname: YarnQueueUsageUnusual, exp_alerts: []}

  - name: the first batch of a queue that is a day old
    interval: 5m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: _x576 10x287 60x36
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}
        values: 100x900
    alert_rule_test:
      - {eval_time: 75h, alertname: YarnQueueUsageUnusual, exp_alerts: []}
