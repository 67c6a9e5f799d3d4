name: yarn-usage-ratios
note: Usage is allocated plus reserved, as Hadoop counts it against its limits. A ratio with a divisor of 0 has no series.
rules:
  - record: queue_partition_resource:yarn_queue_used_resources:max
    expr: max without (instance, pod) (yarn_queue_allocated_resources + yarn_queue_reserved_resources)
  - record: queue_partition_resource:yarn_queue_used_per_guarantee:ratio
    expr: |
      queue_partition_resource:yarn_queue_used_resources:max
      / on (cluster, queue, partition, resource) group_left () max by (cluster, queue, partition, resource) (yarn_queue_guaranteed_resources > 0)
  - record: queue_partition_resource:yarn_queue_used_per_max:ratio
    expr: |
      queue_partition_resource:yarn_queue_used_resources:max
      / on (cluster, queue, partition, resource) group_left () max by (cluster, queue, partition, resource) (yarn_queue_max_resources > 0)
  - record: queue_partition_resource:yarn_queue_used_per_partition:ratio
    expr: |
      queue_partition_resource:yarn_queue_used_resources:max
      / on (cluster, partition, resource) group_left () max by (cluster, partition, resource) (yarn_partition_capacity_resources > 0)
  - record: queue_partition:yarn_queue_used_per_guarantee:dominant_ratio
    expr: max without (resource) (queue_partition_resource:yarn_queue_used_per_guarantee:ratio)
  - record: queue_partition:yarn_queue_used_per_max:dominant_ratio
    expr: max without (resource) (queue_partition_resource:yarn_queue_used_per_max:ratio)
  - record: queue_partition:yarn_queue_used_per_partition:dominant_ratio
    expr: max without (resource) (queue_partition_resource:yarn_queue_used_per_partition:ratio)
  - record: partition_state:yarn_nodes:ratio
    note: Nodes that were shut down or decommissioned left on purpose, and are no part of any share.
    expr: |
      partition_state:yarn_nodes:max{state=~"running|unhealthy|lost"}
      / ignoring (state) group_left () (sum without (state) (partition_state:yarn_nodes:max{state=~"running|unhealthy|lost"}) > 0)
