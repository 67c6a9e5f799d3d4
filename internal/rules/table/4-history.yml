name: yarn-history
interval: 5m
note: |
  The yardsticks are a queue's busiest and quietest hours of eight days, so a nightly or weekly batch is usual.
  The latest 12 hours are left out, or a departure would become its own yardstick.
rules:
  - record: cluster:yarn_queue_allocated_resources:count1h
    expr: sum by (cluster) (count_over_time(cluster:yarn_queue_allocated_resources:present[1h]))

  - record: yarn:partition_size:quarter
    expr: max by (cluster, partition, resource) (last_over_time(yarn_partition_capacity_resources[15m])) / 4 > 0

  - record: queue_partition_resource:yarn_queue_allocated_resources:large_avg1h
    note: Only those with a twentieth of a partition have a history, so that the week's ranges read few series.
    expr: |
      sum by (cluster, queue, partition, resource) (sum_over_time(queue_partition_resource:yarn_queue_allocated_resources:max{resource!="vcores"}[1h]))
      / on (cluster) group_left () cluster:yarn_queue_allocated_resources:count1h
      > on (cluster, partition, resource) group_left () yarn:partition_size:quarter / 5

  - record: yarn:usage:steady_floor
    note: The quietest hour of a queue that has always held a quarter of the partition.
    expr: |
      min_over_time(queue_partition_resource:yarn_queue_allocated_resources:large_avg1h[8d] offset 12h)
      > on (cluster, partition, resource) group_left () yarn:partition_size:quarter
      and count_over_time(queue_partition_resource:yarn_queue_allocated_resources:large_avg1h[8d] offset 12h)
      >= on (cluster) group_left () max by (cluster) (count_over_time(cluster:yarn_queue_allocated_resources:count1h[8d] offset 12h))

  - record: yarn:usage:departure
    condition: more
    expr: |
      (queue_partition_resource:yarn_queue_allocated_resources:large_avg1h > on (cluster, partition, resource) group_left () yarn:partition_size:quarter)
      / on (cluster, queue, partition, resource) max by (cluster, queue, partition, resource) (
        max_over_time(queue_partition_resource:yarn_queue_allocated_resources:large_avg1h[8d] offset 12h)
        or 0 * queue_partition_resource:yarn_queue_allocated_resources:large_avg1h
      )

  - record: yarn:usage:departure
    condition: less
    note: A fall must be twice as steep as a rise.
    expr: |
      yarn:usage:steady_floor / 2
      / (queue_partition_resource:yarn_queue_allocated_resources:large_avg1h or 0 * yarn:usage:steady_floor)

  - alert: YarnQueueUsageUnusual
    fires: Usage is twice the busiest hour of eight days, or a quarter of the quietest. Needs a week of history
    expr: |
      max by (cluster, queue) (yarn:usage:departure) > on (cluster, queue) group_right ()
      max without (instance, pod, threshold) (last_over_time(yarn_queue_alert_threshold{threshold="unusual_factor"}[10m]))
      and on (cluster) present_over_time(cluster:yarn_queue_allocated_resources:count1h[1d] offset 7d)
      and on (cluster, queue) (present_over_time(yarn_queue_info{leaf="true"}[1h] offset 7d)
        or present_over_time(queue_partition_resource:yarn_queue_allocated_resources:large_avg1h[1d] offset 7d))
    for: 1h
    severity: warning
    about: queue
    summary: A queue's usage is far from anything in its last week.
    description: >-
      {{ $labels.queue }} has held far
      {{- with printf "topk(1, yarn:usage:departure{cluster=%q, queue=%q})" $labels.cluster $labels.queue | query }}
      {{ first . | label "condition" }} {{ first . | label "resource" }} on partition {{ first . | label "partition" }}{{ else }} more or less{{ end }}
      than in any hour of its last week.
