# Alerts that look back over hours or days, and so run less often. They read the series of recording.rules.yml.
# A number that is yours to tune has a "threshold" comment beside it.
groups:
  - name: yarn-history
    interval: 5m
    rules:
      - record: queue_partition_resource:yarn_queue_allocated_resources:avg1h
        expr: avg_over_time(queue_partition_resource:yarn_queue_allocated_resources:max{resource!="vcores"}[1h])

      # The yardsticks are the queue's busiest and quietest hours of eight days, so a nightly or weekly batch is usual.
      # The latest 12 hours are left out, or a departure would become its own yardstick.
      - alert: YarnQueueUsageUnusual
        expr: |
          (
            queue_partition_resource:yarn_queue_allocated_resources:avg1h
            > 2 * max_over_time(queue_partition_resource:yarn_queue_allocated_resources:avg1h[8d] offset 12h) # threshold: times the busiest hour
            or
            queue_partition_resource:yarn_queue_allocated_resources:avg1h
            < 0.25 * min_over_time(queue_partition_resource:yarn_queue_allocated_resources:avg1h[8d] offset 12h) # threshold: times the quietest hour
          )
          and (
            abs(
              queue_partition_resource:yarn_queue_allocated_resources:avg1h
              - avg_over_time(queue_partition_resource:yarn_queue_allocated_resources:avg1h[1d] offset 12h)
            )
            > on (cluster, partition, resource) group_left ()
            0.2 * max by (cluster, partition, resource) (yarn_partition_capacity_resources > 0) # threshold: change, as a share of the partition
          )
          and present_over_time(queue_partition_resource:yarn_queue_allocated_resources:avg1h[1d] offset 2d) # threshold: history needed
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A queue's usage is far from anything in its last week.
          description: >-
            {{ $labels.queue }} held {{ if eq $labels.resource "memory" }}{{ humanize1024 $value }}B{{ else }}{{ humanize $value }}{{ end }}
            {{ $labels.resource }} on partition {{ $labels.partition }} on average over the last hour, far outside its usual range.
          runbook_url: docs/runbooks/YarnQueueUsageUnusual.md

      # Hadoop counts preemption for all partitions together.
      - record: queue_resource:yarn_queue_preempted_resource_seconds:rate3h
        expr: avg_over_time(queue_resource:yarn_queue_preempted_resource_seconds:rate5m{resource!="vcores"}[3h])

      - alert: YarnQueueLosingWorkToPreemption
        expr: |
          (
            3 * queue_resource:yarn_queue_preempted_resource_seconds:rate3h{resource="memory"} > 256 * 2^30 # threshold: 256 GiB-hours lost
            or
            3 * queue_resource:yarn_queue_preempted_resource_seconds:rate3h{resource!="memory"} > 4 # threshold: hours lost of GPUs, or of anything counted
            unless on (cluster, resource) yarn_resource_info{unit="bytes"}
          )
          / on (cluster, queue, resource)
          (3 * sum by (cluster, queue, resource) (avg_over_time(queue_partition_resource:yarn_queue_allocated_resources:max[3h])) > 0)
          > 0.25 # threshold: share of the work
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Preemption throws away much of a queue's work.
          description: >-
            Over 3 hours and all partitions, {{ $labels.queue }} lost {{ $labels.resource }} time to preemption equal to
            {{ humanizePercentage $value }} of what it held.
          runbook_url: docs/runbooks/YarnQueueLosingWorkToPreemption.md
