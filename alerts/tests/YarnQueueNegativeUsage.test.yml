rule_files: [../usage.rules.yml]
evaluation_interval: 1m
tests:
  - name: each metric
    interval: 1m
    input_series:
      - series: yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: -2147483648x20
      - series: yarn_queue_booked_resources{figure="reserved", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: -2x20
      - series: yarn_queue_booked_resources{figure="pending", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: -1x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnQueueNegativeUsage, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnQueueNegativeUsage
        exp_alerts:
          - exp_labels: {severity: warning, figure: used, resource: memory, queue: root.ml, partition: a100}
            exp_annotations:
              summary: The scheduler's books for a queue are negative.
              description: root.ml has -2GiB memory used on partition a100.
              runbook_url: docs/runbooks/YarnQueueNegativeUsage.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100
          - exp_labels: {severity: warning, figure: reserved, resource: yarn.io/gpu, queue: root.ml, partition: a100}
            exp_annotations:
              summary: The scheduler's books for a queue are negative.
              description: root.ml has -2 yarn.io/gpu reserved on partition a100.
              runbook_url: docs/runbooks/YarnQueueNegativeUsage.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100
          - exp_labels: {severity: warning, figure: pending, resource: yarn.io/gpu, queue: root.ml, partition: a100}
            exp_annotations:
              summary: The scheduler's books for a queue are negative.
              description: root.ml has -1 yarn.io/gpu pending on partition a100.
              runbook_url: docs/runbooks/YarnQueueNegativeUsage.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100

  - name: zero
    interval: 1m
    input_series:
      - series: yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_booked_resources{figure="reserved", queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_booked_resources{figure="pending", queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueNegativeUsage, exp_alerts: []}

  - name: one scrape between two updates
    interval: 1m
    input_series:
      - series: yarn_queue_booked_resources{figure="pending", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x19 -1
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueNegativeUsage, exp_alerts: []}
