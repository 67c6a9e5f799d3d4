rule_files: [../usage.rules.yml]
evaluation_interval: 1m
tests:
  - name: more than there is
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}
        values: 103079215104x20
      - series: yarn_partition_capacity_resources{partition="a100", resource="memory"}
        values: 68719476736x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnPartitionOvercommitted, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnPartitionOvercommitted
        exp_alerts:
          - exp_labels: {severity: warning, partition: a100, resource: memory}
            exp_annotations:
              summary: The queues hold more than the partition has.
              description: The queues hold 96GiB memory on partition a100, above the partition's size.
              runbook_url: docs/runbooks/YarnPartitionOvercommitted.md
              dashboard_url: http://localhost:3000/d/yarn-overview?var-cluster=&var-partition=a100

  - name: full
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}
        values: 68719476736x20
      - series: yarn_partition_capacity_resources{partition="a100", resource="memory"}
        values: 68719476736x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnPartitionOvercommitted, exp_alerts: []}

  - name: vcores, which the default calculator ignores
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="vcores"}
        values: 80x20
      - series: yarn_partition_capacity_resources{partition="a100", resource="vcores"}
        values: 40x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnPartitionOvercommitted, exp_alerts: []}

  - name: only Hadoop's books say so
    interval: 1m
    input_series:
      - series: yarn_queue_booked_resources{figure="used", queue="root", leaf="false", partition="a100", resource="memory"}
        values: 103079215104x20
      - series: yarn_partition_capacity_resources{partition="a100", resource="memory"}
        values: 68719476736x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnPartitionOvercommitted, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnPartitionOvercommitted
        exp_alerts:
          - exp_labels: {severity: warning, partition: a100, resource: memory}
            exp_annotations:
              summary: The queues hold more than the partition has.
              description: The queues hold 96GiB memory on partition a100, above the partition's size.
              runbook_url: docs/runbooks/YarnPartitionOvercommitted.md
              dashboard_url: http://localhost:3000/d/yarn-overview?var-cluster=&var-partition=a100
