rule_files: [../*.rules.yml]
evaluation_interval: 1m
group_eval_order: [yarn-accounting, yarn-history]
tests:
  # rm2 takes over at 60m with counters that start again. Both report at 60m and 61m.
  - name: a healthy cluster fails over
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", instance="rm1:9459"}
        values: 8x61 stale
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory", instance="rm1:9459"}
        values: 68719476736x61 stale
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory", instance="rm1:9459"}
        values: 8589934592x61 stale
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory", instance="rm1:9459"}
        values: 8589934592x61 stale
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory", instance="rm1:9459"}
        values: 68719476736x61 stale
      - series: yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory", instance="rm1:9459"}
        values: 68719476736x61 stale
      - series: yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory", instance="rm1:9459"}
        values: 8589934592x61 stale
      - series: yarn_partition_capacity_resources{partition="a100", resource="memory", instance="rm1:9459"}
        values: 103079215104x61 stale
      - series: yarn_partition_free_resources{partition="a100", resource="memory", instance="rm1:9459"}
        values: 34359738368x61 stale
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown", instance="rm1:9459"}
        values: 1x61 stale
      - series: yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true", instance="rm1:9459"}
        values: 30x61 stale
      - series: yarn_nodes{partition="a100", state="running", instance="rm1:9459"}
        values: 10x61 stale
      - series: yarn_scheduler_node_updates_total{instance="rm1:9459"}
        values: 90000+10x61 stale
      - series: yarn_queue_container_allocations_total{queue="root.ml", leaf="true", instance="rm1:9459"}
        values: 90000+10x61 stale
      - series: yarn_queue_container_allocations_total{queue="root", leaf="false", instance="rm1:9459"}
        values: 90000+10x61 stale
      - series: yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="yarn.io/gpu", instance="rm1:9459"}
        values: 7000000+60x61 stale
      - series: yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm1:9459"}
        values: 1000x180
      - series: yarn_up{instance="rm1:9459"}
        values: 1x180
      - series: up{job="yarn", instance="rm1:9459"}
        values: 1x180
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", instance="rm2:9459"}
        values: _x60 8x120
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory", instance="rm2:9459"}
        values: _x60 68719476736x120
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory", instance="rm2:9459"}
        values: _x60 8589934592x120
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory", instance="rm2:9459"}
        values: _x60 8589934592x120
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory", instance="rm2:9459"}
        values: _x60 68719476736x120
      - series: yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory", instance="rm2:9459"}
        values: _x60 68719476736x120
      - series: yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory", instance="rm2:9459"}
        values: _x60 8589934592x120
      - series: yarn_partition_capacity_resources{partition="a100", resource="memory", instance="rm2:9459"}
        values: _x60 103079215104x120
      - series: yarn_partition_free_resources{partition="a100", resource="memory", instance="rm2:9459"}
        values: _x60 34359738368x120
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown", instance="rm2:9459"}
        values: _x60 1x120
      - series: yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true", instance="rm2:9459"}
        values: _x60 30x120
      - series: yarn_nodes{partition="a100", state="running", instance="rm2:9459"}
        values: _x60 10x120
      - series: yarn_scheduler_node_updates_total{instance="rm2:9459"}
        values: _x60 400+10x120
      - series: yarn_queue_container_allocations_total{queue="root.ml", leaf="true", instance="rm2:9459"}
        values: _x60 400+10x120
      - series: yarn_queue_container_allocations_total{queue="root", leaf="false", instance="rm2:9459"}
        values: _x60 400+10x120
      - series: yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="yarn.io/gpu", instance="rm2:9459"}
        values: _x60 0+60x120
      - series: yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm2:9459"}
        values: 2000x180
      - series: yarn_up{instance="rm2:9459"}
        values: 1x180
      - series: up{job="yarn", instance="rm2:9459"}
        values: 1x180
      - series: yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}
        values: 1x61 0x118
      - series: yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}
        values: 0x59 1x120
    promql_expr_test:
      - expr: 'count_over_time(ALERTS{alertstate="firing"}[4h])'
        eval_time: 3h
        exp_samples: []
      - expr: 'max(max_over_time(queue_partition_resource:yarn_queue_allocated_resources:max{resource="yarn.io/gpu"}[4h]))'
        eval_time: 3h
        exp_samples:
          - labels: '{}'
            value: 8
      - expr: 'max(max_over_time(queue_partition_resource:yarn_queue_used_per_partition:ratio[4h]))'
        eval_time: 3h
        exp_samples:
          - labels: '{}'
            value: 0.75
      - expr: 'max(max_over_time(queue_resource:yarn_queue_preempted_resource_seconds:rate5m[4h]))'
        eval_time: 3h
        exp_samples:
          - labels: '{}'
            value: 1

  - name: an alert keeps its time across a failover
    interval: 1m
    input_series:
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", instance="rm1:9459"}
        values: 2x9 stale
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="yarn.io/gpu", instance="rm1:9459"}
        values: 1x9 stale
      - series: yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", instance="rm2:9459"}
        values: _x9 2x11
      - series: yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="yarn.io/gpu", instance="rm2:9459"}
        values: _x9 1x11
    promql_expr_test:
      - expr: 'count(ALERTS{alertname="YarnQueueDemandCanNeverStart", alertstate="firing"})'
        eval_time: 15m
        exp_samples:
          - labels: '{}'
            value: 1
