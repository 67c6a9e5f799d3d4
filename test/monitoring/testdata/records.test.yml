rule_files: [../../../alerts/yarn.rules.yml, ../../../alerts/extra/ratios.rules.yml]
evaluation_interval: 1m
tests:
  - name: ratios count reservations, and the dominant one is the highest
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 12884901888x1
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 4294967296x1
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 34359738368x1
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 68719476736x1
      - series: yarn_partition_capacity_resources{partition="a100", resource="memory"}
        values: 137438953472x1
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 4x1
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 2x1
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 4x1
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x1
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}
        values: 16x1
    promql_expr_test:
      - expr: 'sum by (resource) (queue_partition_resource:yarn_queue_used_per_guarantee:ratio)'
        eval_time: 1m
        exp_samples:
          - labels: '{resource="memory"}'
            value: 0.5
          - labels: '{resource="yarn.io/gpu"}'
            value: 1.5
      - expr: 'sum by (resource) (queue_partition_resource:yarn_queue_used_per_max:ratio)'
        eval_time: 1m
        exp_samples:
          - labels: '{resource="memory"}'
            value: 0.25
          - labels: '{resource="yarn.io/gpu"}'
            value: 0.75
      - expr: 'sum by (resource) (queue_partition_resource:yarn_queue_used_per_partition:ratio)'
        eval_time: 1m
        exp_samples:
          - labels: '{resource="memory"}'
            value: 0.125
          - labels: '{resource="yarn.io/gpu"}'
            value: 0.375
      - expr: 'sum(queue_partition:yarn_queue_used_per_guarantee:dominant_ratio)'
        eval_time: 1m
        exp_samples:
          - labels: '{}'
            value: 1.5
      - expr: 'sum(queue_partition:yarn_queue_used_per_max:dominant_ratio)'
        eval_time: 1m
        exp_samples:
          - labels: '{}'
            value: 0.75
      - expr: 'sum(queue_partition:yarn_queue_used_per_partition:dominant_ratio)'
        eval_time: 1m
        exp_samples:
          - labels: '{}'
            value: 0.375

  - name: a divisor of 0 gives no series
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 1073741824x1
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x1
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x1
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}
        values: 0x1
      - series: yarn_partition_capacity_resources{partition="a100", resource="memory"}
        values: 0x1
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x1
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x1
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x1
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 0x1
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}
        values: 0x1
    promql_expr_test:
      - expr: '{__name__=~".+ratio"}'
        eval_time: 1m
        exp_samples: []
      - expr: 'count(queue_partition_resource:yarn_queue_used_resources:max)'
        eval_time: 1m
        exp_samples:
          - labels: '{}'
            value: 2

  - name: clusters stay apart, and two sidecars count once
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm1:9459"}
        values: 4x1
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm1:9459"}
        values: 0x1
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm1:9459"}
        values: 4x1
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm1:9459"}
        values: 8x1
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm1:9459"}
        values: 16x1
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm2:9459"}
        values: 4x1
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm2:9459"}
        values: 0x1
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm2:9459"}
        values: 4x1
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm2:9459"}
        values: 8x1
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu", cluster="east", instance="rm2:9459"}
        values: 16x1
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="west", instance="rm1:9459"}
        values: 2x1
      - series: yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="west", instance="rm1:9459"}
        values: 0x1
      - series: yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="west", instance="rm1:9459"}
        values: 8x1
      - series: yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu", cluster="west", instance="rm1:9459"}
        values: 8x1
      - series: yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu", cluster="west", instance="rm1:9459"}
        values: 8x1
    promql_expr_test:
      - expr: 'sum by (cluster) (queue_partition:yarn_queue_used_per_guarantee:dominant_ratio)'
        eval_time: 1m
        exp_samples:
          - labels: '{cluster="east"}'
            value: 1
          - labels: '{cluster="west"}'
            value: 0.25

  - name: hours leave out what was not sampled, and parents
    interval: 1m
    input_series:
      - series: yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}
        values: 8x29 stale _x29 8x59
      - series: yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}
        values: 8x29 stale _x29 8x59
    promql_expr_test:
      - expr: 'sum(sum_over_time(queue_partition_resource:yarn_queue_allocated_resources:max[2h])) / 60'
        eval_time: 119m
        exp_samples:
          - labels: '{}'
            value: 12
      - expr: 'count_over_time(cluster:yarn_queue_allocated_resources:present[2h]) / 120'
        eval_time: 119m
        exp_samples:
          - labels: '{}'
            value: 0.75
