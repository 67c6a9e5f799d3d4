rule_files: [../usage.rules.yml]
evaluation_interval: 1m
tests:
  - name: no guarantee in any resource
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 2x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 0x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="_default", resource="memory"}
        values: 68719476736x20
      - series: yarn_partition_info{partition="a100", exclusive="true"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnQueueUsageWithoutGuarantee, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnQueueUsageWithoutGuarantee
        exp_alerts:
          - exp_labels: {severity: warning, resource: memory, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue runs containers where it is guaranteed nothing.
              description: root.ml holds 8GiB of memory on partition a100, where its guarantee is 0 in every resource.
              runbook_url: docs/runbooks/YarnQueueUsageWithoutGuarantee.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100

  - name: only the GPU guarantee rounds down to 0
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 1x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 4294967296x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueUsageWithoutGuarantee, exp_alerts: []}

  - name: it holds nothing
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueUsageWithoutGuarantee, exp_alerts: []}

  - name: the partition is non-exclusive
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_partition_info{partition="a100", exclusive="false"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueUsageWithoutGuarantee, exp_alerts: []}

  - name: the guarantee is not known
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueUsageWithoutGuarantee, exp_alerts: []}

  - name: the queue is best-effort
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 1073741824x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_policy_info{queue="root.ml", team="ml", class="best_effort"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueUsageWithoutGuarantee, exp_alerts: []}

  - name: only Hadoop's books say so
    interval: 1m
    input_series:
      - series: yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 2x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 0x20
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="_default", resource="memory"}
        values: 68719476736x20
      - series: yarn_partition_info{partition="a100", exclusive="true"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnQueueUsageWithoutGuarantee, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnQueueUsageWithoutGuarantee
        exp_alerts:
          - exp_labels: {severity: warning, resource: memory, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue runs containers where it is guaranteed nothing.
              description: root.ml holds 8GiB of memory on partition a100, where its guarantee is 0 in every resource.
              runbook_url: docs/runbooks/YarnQueueUsageWithoutGuarantee.md
              status_url: http://localhost:9459/queue/root.ml
              dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster=&var-queue=root.ml&var-partition=a100
