# Every rule takes the maximum across instances before it adds anything up: two sidecars can overlap at a failover.
groups:
  # Usage is allocated plus reserved, as Hadoop counts it against its limits. A ratio with a divisor of 0 has no series.
  - name: yarn-usage-ratios
    rules:
      - record: queue_partition_resource:yarn_queue_used_resources:max
        expr: |
          max by (cluster, queue, leaf, partition, resource) (yarn_queue_allocated_resources + yarn_queue_reserved_resources)
      - record: queue_partition_resource:yarn_queue_used_per_guarantee:ratio
        expr: |
          queue_partition_resource:yarn_queue_used_resources:max
          / on (cluster, queue, leaf, partition, resource)
          max by (cluster, queue, leaf, partition, resource) (yarn_queue_guaranteed_resources > 0)
      - record: queue_partition_resource:yarn_queue_used_per_max:ratio
        expr: |
          queue_partition_resource:yarn_queue_used_resources:max
          / on (cluster, queue, leaf, partition, resource)
          max by (cluster, queue, leaf, partition, resource) (yarn_queue_max_resources > 0)
      - record: queue_partition_resource:yarn_queue_used_per_partition:ratio
        expr: |
          queue_partition_resource:yarn_queue_used_resources:max
          / on (cluster, partition, resource) group_left ()
          max by (cluster, partition, resource) (yarn_partition_capacity_resources > 0)
      - record: queue_partition:yarn_queue_used_per_guarantee:dominant_ratio
        expr: max without (resource) (queue_partition_resource:yarn_queue_used_per_guarantee:ratio)
      - record: queue_partition:yarn_queue_used_per_max:dominant_ratio
        expr: max without (resource) (queue_partition_resource:yarn_queue_used_per_max:ratio)
      - record: queue_partition:yarn_queue_used_per_partition:dominant_ratio
        expr: max without (resource) (queue_partition_resource:yarn_queue_used_per_partition:ratio)

  # Queries for resource-hours count each of these samples as one minute. Do not change the interval.
  - name: yarn-accounting
    interval: 1m
    rules:
      - record: queue_partition_resource:yarn_queue_allocated_resources:max
        expr: |
          max by (cluster, queue, partition, resource) (yarn_queue_allocated_resources{leaf="true"})
      - record: queue_resource:yarn_queue_preempted_resource_seconds:rate5m
        expr: |
          max by (cluster, queue, resource) (rate(yarn_queue_preempted_resource_seconds_total{leaf="true"}[5m]))
      # 1 for each minute in which allocation was sampled.
      - record: cluster:yarn_queue_allocated_resources:present
        expr: |
          group by (cluster) (yarn_queue_allocated_resources{queue="root"})
