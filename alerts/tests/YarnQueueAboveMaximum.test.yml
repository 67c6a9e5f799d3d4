rule_files: [../usage.rules.yml]
evaluation_interval: 1m
tests:
  - name: on an exclusive partition
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x40
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 4x40
      - series: yarn_partition_info{partition="a100", exclusive="true"}
        values: 1x40
    alert_rule_test:
      - {eval_time: 29m, alertname: YarnQueueAboveMaximum, exp_alerts: []}
      - eval_time: 40m
        alertname: YarnQueueAboveMaximum
        exp_alerts:
          - exp_labels: {severity: warning, resource: yarn.io/gpu, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue holds more than its maximum.
              description: root.ml holds 8 yarn.io/gpu on partition a100, above its maximum there.
              runbook_url: docs/runbooks/YarnQueueAboveMaximum.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100

  - name: at the maximum, far above the guarantee
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x40
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x40
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 1x40
    alert_rule_test:
      - {eval_time: 40m, alertname: YarnQueueAboveMaximum, exp_alerts: []}

  - name: borrowing on a non-exclusive partition
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x40
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 4x40
      - series: yarn_partition_info{partition="a100", exclusive="false"}
        values: 1x40
    alert_rule_test:
      - {eval_time: 40m, alertname: YarnQueueAboveMaximum, exp_alerts: []}

  - name: vcores, which the default calculator ignores
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 80x40
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 40x40
    alert_rule_test:
      - {eval_time: 40m, alertname: YarnQueueAboveMaximum, exp_alerts: []}

  - name: the maximum has just been lowered
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x40
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x19 4x20
    alert_rule_test:
      - {eval_time: 40m, alertname: YarnQueueAboveMaximum, exp_alerts: []}

  - name: only Hadoop's books say so
    interval: 1m
    input_series:
      - series: yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x40
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 4x40
      - series: yarn_partition_info{partition="a100", exclusive="true"}
        values: 1x40
    alert_rule_test:
      - {eval_time: 29m, alertname: YarnQueueAboveMaximum, exp_alerts: []}
      - eval_time: 40m
        alertname: YarnQueueAboveMaximum
        exp_alerts:
          - exp_labels: {severity: warning, resource: yarn.io/gpu, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue holds more than its maximum.
              description: root.ml holds 8 yarn.io/gpu on partition a100, above its maximum there.
              runbook_url: docs/runbooks/YarnQueueAboveMaximum.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100
