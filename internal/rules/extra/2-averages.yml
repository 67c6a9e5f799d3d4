name: yarn-usage-averages
interval: 5m
rules:
  - record: queue_partition_resource:yarn_queue_allocated_resources:avg1h
    expr: |
      sum_over_time(queue_partition_resource:yarn_queue_allocated_resources:max{resource!="vcores"}[1h])
      / on (cluster) group_left () max by (cluster) (count_over_time(cluster:yarn_queue_allocated_resources:present[1h]))
