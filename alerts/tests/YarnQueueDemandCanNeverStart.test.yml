rule_files: [../scheduling.rules.yml]
evaluation_interval: 1m
tests:
  - name: a maximum of 0
    interval: 1m
    input_series:
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 2x20
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnQueueDemandCanNeverStart, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnQueueDemandCanNeverStart
        exp_alerts:
          - exp_labels: {severity: critical, resource: memory, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue asks for what it can never get.
              description: root.ml waits for 8GiB memory on partition a100, and can get none there.
              reason: zero_max (memory)
              runbook_url: docs/runbooks/YarnQueueDemandCanNeverStart.md

  - name: a partition with no GPUs
    interval: 1m
    input_series:
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 2x20
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu"}
        values: 1x20
    alert_rule_test:
      - eval_time: 20m
        alertname: YarnQueueDemandCanNeverStart
        exp_alerts:
          - exp_labels: {severity: critical, resource: yarn.io/gpu, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue asks for what it can never get.
              description: root.ml waits for 2 yarn.io/gpu on partition a100, and can get none there.
              reason: resource_absent (yarn.io/gpu)
              runbook_url: docs/runbooks/YarnQueueDemandCanNeverStart.md

  - name: a queue with a quote and a backslash in its name
    interval: 1m
    input_series:
      - series: yarn_queue_pending_resources{queue="root.a\"b\\c", leaf="true", partition="a100", resource="memory"}
        values: 1073741824x20
      - series: yarn_queue_wait_reason_info{queue="root.a\"b\\c", partition="a100", reason="zero_max", limiting_resource="memory"}
        values: 1x20
    alert_rule_test:
      - eval_time: 20m
        alertname: YarnQueueDemandCanNeverStart
        exp_alerts:
          - exp_labels: {severity: critical, resource: memory, queue: 'root.a"b\c', partition: a100}
            exp_annotations:
              summary: A queue asks for what it can never get.
              description: root.a"b\c waits for 1GiB memory on partition a100, and can get none there.
              reason: zero_max (memory)
              runbook_url: docs/runbooks/YarnQueueDemandCanNeverStart.md

  - name: a full partition
    interval: 1m
    input_series:
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueDemandCanNeverStart, exp_alerts: []}

  - name: nodes are being started for it
    interval: 1m
    input_series:
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 2x20
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu"}
        values: _x12 1x8
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueDemandCanNeverStart, exp_alerts: []}

  - name: a container larger than an empty queue's maximum
    interval: 1m
    input_series:
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 2x20
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="queue_max", limiting_resource="memory"}
        values: 1x20
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnQueueDemandCanNeverStart, exp_alerts: []}
      - eval_time: 20m
        alertname: YarnQueueDemandCanNeverStart
        exp_alerts:
          - exp_labels: {severity: critical, resource: memory, queue: root.ml, partition: a100}
            exp_annotations:
              summary: A queue asks for what it can never get.
              description: root.ml waits for 8GiB memory on partition a100, and can get none there.
              reason: queue_max (memory)
              runbook_url: docs/runbooks/YarnQueueDemandCanNeverStart.md

  - name: a busy queue at its maximum
    interval: 1m
    input_series:
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 8589934592x20
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}
        values: 2x20
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="queue_max", limiting_resource="memory"}
        values: 1x20
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 4294967296x20
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 20m, alertname: YarnQueueDemandCanNeverStart, exp_alerts: []}
