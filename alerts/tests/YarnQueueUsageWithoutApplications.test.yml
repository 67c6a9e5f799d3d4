rule_files: [../usage.rules.yml]
evaluation_interval: 1m
tests:
  - name: a leak
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 4294967296x20
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 2147483648x20
      - series: yarn_queue_applications{queue="root.ml", leaf="true", state="active"}
        values: 0x20
      - series: yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnQueueUsageWithoutApplications, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnQueueUsageWithoutApplications
        exp_alerts:
          - exp_labels: {severity: warning, resource: memory, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue with no application is charged for resources.
              description: root.ml is charged 6GiB of memory on partition a100 and has no application.
              runbook_url: docs/runbooks/YarnQueueUsageWithoutApplications.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100

  - name: an application runs
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 4294967296x20
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_applications{queue="root.ml", leaf="true", state="active"}
        values: 1x20
      - series: yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueUsageWithoutApplications, exp_alerts: []}

  - name: an empty queue
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_applications{queue="root.ml", leaf="true", state="active"}
        values: 0x20
      - series: yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueUsageWithoutApplications, exp_alerts: []}

  - name: only Hadoop's books say so
    interval: 1m
    input_series:
      - series: yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 4294967296x20
      - series: yarn_queue_applications{queue="root.ml", leaf="true", state="active"}
        values: 0x20
      - series: yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnQueueUsageWithoutApplications, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnQueueUsageWithoutApplications
        exp_alerts:
          - exp_labels: {severity: warning, resource: memory, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue with no application is charged for resources.
              description: root.ml is charged 4GiB of memory on partition a100 and has no application.
              runbook_url: docs/runbooks/YarnQueueUsageWithoutApplications.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100
