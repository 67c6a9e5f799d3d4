name: yarn-usage
interval: 1m
note: Usage that should not be possible, and work that is wasted.
rules:
  - alert: YarnUsageAnomalous
    fires: Usage is INF or NaN, has no guarantee, exceeds the partition, or has stayed above the maximum for 45 minutes
    note: An excess over a lowered maximum needs nobody while it drains.
    expr: |
      max without (resource) (
        yarn:condition:held{condition=~"non_finite|no_guarantee|overcommitted"}
        or yarn:condition:held{condition="above_maximum"} >= max_over_time(yarn:condition:held{condition="above_maximum"}[1h])
        and yarn:condition:held{condition="above_maximum"} offset 30m
      )
    for: 15m
    severity: warning
    about: queue
    summary: Usage is outside what the configuration allows for.
    description: >-
      {{ if eq $labels.condition "no_guarantee" }}{{ $labels.queue }} holds {{ humanize1024 $value }}B of memory on partition {{ $labels.partition }}, where it is guaranteed nothing.
      {{- else if eq $labels.condition "above_maximum" }}{{ $labels.queue }} stays above its maximum on partition {{ $labels.partition }}.
      {{- else if eq $labels.condition "overcommitted" }}The queues hold more than partition {{ $labels.partition }} has.
      {{- else }}Hadoop gives {{ $value }} percentage(s) as INF or NaN{{ with $labels.queue }}, for applications in {{ . }}{{ end }}.{{ end }}

  - alert: YarnSchedulerBooksWrong
    fires: The scheduler's own totals for a queue are negative, or include what no application holds
    expr: group without (condition, partition, resource) (yarn:condition:held{condition=~"negative|leaked"})
    for: 15m
    severity: warning
    about: queue
    summary: The scheduler's books for a queue are wrong.
    description: >-
      The scheduler goes by wrong amounts for {{ $labels.queue }}.
      {{- range printf "group by (condition, partition) (yarn:condition:held{cluster=%q, queue=%q, condition=~'negative|leaked'})" $labels.cluster $labels.queue | query | sortByLabel "partition" }}
      On partition {{ label "partition" . }} they are {{ if eq (label "condition" .) "negative" }}negative{{ else }}too high{{ end }}.{{ end }}

  - record: queue_partition_resource:yarn_queue_allocated_resources:max
    note: What each leaf holds, where that is not 0. A sample stands for one minute.
    expr: max without (instance, pod, leaf) (yarn_queue_allocated_resources{leaf="true"} > 0)

  - record: cluster:yarn_queue_allocated_resources:present
    note: 1 for each minute that was sampled.
    expr: group without (instance, pod, queue, leaf, partition, resource) (yarn_queue_allocated_resources{queue="root"})

  - record: queue_resource:yarn_queue_preempted_resource_seconds:rate5m
    expr: max without (instance, pod, leaf) (rate(yarn_queue_preempted_resource_seconds_total{leaf="true"}[5m]) > 0)

  - record: queue_resource:yarn_queue_preempted_resource_seconds:rate3h
    expr: sum_over_time(queue_resource:yarn_queue_preempted_resource_seconds:rate5m{resource!="vcores"}[3h]) / 180

  - record: yarn:preempted_hours:repeatedly
    note: In three hours, 256 GiB-hours or 4 GPU-hours were lost, on at least three occasions.
    expr: |
      (
        3 * queue_resource:yarn_queue_preempted_resource_seconds:rate3h{resource="memory"} > 256 * 2^30
        or 3 * queue_resource:yarn_queue_preempted_resource_seconds:rate3h{resource!="memory"} > 4
        unless on (cluster, resource) yarn_resource_info{unit="bytes"}
      ) and count_over_time(present_over_time(queue_resource:yarn_queue_preempted_resource_seconds:rate5m[20m])[3h:20m]) >= 3

  - record: yarn:condition:lasting
    condition: preempted
    expr: |
      max by (cluster, queue) (
        yarn:preempted_hours:repeatedly / on (cluster, queue, resource) group_left ()
        sum by (cluster, queue, resource) (sum_over_time(queue_partition_resource:yarn_queue_allocated_resources:max{resource!="vcores"}[3h]) / 60)
      ) > on (cluster, queue) group_right ()
      max without (instance, pod, threshold) (last_over_time(yarn_queue_alert_threshold{threshold="preempted_share"}[10m]))

  - alert: YarnQueueLosingWorkToPreemption
    fires: In three hours a queue was preempted again and again, and lost much of its work
    expr: yarn:condition:lasting{condition="preempted", class!="critical"}
    for: 15m
    severity: warning
    about: queue
    summary: Preemption throws away much of a queue's work.
    description: In three hours, {{ $labels.queue }} lost work to preemption equal to {{ humanizePercentage $value }} of what it held.

  - record: yarn:gpu_idle_holder_age_seconds:max
    expr: max without (instance, pod) (yarn_gpu_idle_holder_age_seconds)

  - record: yarn:gpus_idle:1h
    note: Counting minutes lets the hour outlast a failover or a moment of work.
    expr: |
      count without (node, uuid) (
        last_over_time(yarn:gpu_idle_holder_age_seconds:max[3m]) >= 55 * 60
        and count_over_time(yarn:gpu_idle_holder_age_seconds:max[1h]) >= 55
      )

  - alert: YarnGPUsHeldButIdle
    fires: A held GPU was idle for 55 of the last 60 minutes. Needs the gpu-usage collector
    note: Hadoop 3.5.0 seldom says who holds a device, so all of a queue's GPUs together count too.
    expr: |
      (
        sum without (application) (yarn:gpus_idle:1h) or max without (condition, class) (
          yarn:condition:held{condition="idle_gpus"} and count_over_time(yarn:condition:held{condition="idle_gpus"}[1h]) >= 55
        )
      ) >= 1 # threshold of YarnGPUsHeldButIdle
    threshold: The idle GPUs in a queue
    for: 5m
    severity: warning
    about: queue
    summary: A queue has held GPUs for an hour without using them.
    description: >-
      {{ $labels.queue }} holds {{ $value }} GPU(s) on partition {{ $labels.partition }} that have been idle for an hour.
      {{- with printf "topk(1, yarn:gpus_idle:1h{cluster=%q, queue=%q, partition=%q, application!=''})" $labels.cluster $labels.queue $labels.partition | query }}
      The most, {{ first . | value }}, are held by {{ first . | label "application" }}.{{ end }}
      {{- with printf "max(yarn_queue_pending_resources{cluster=%q, partition=%q, queue='root', resource='yarn.io/gpu'}) > 0" $labels.cluster $labels.partition | query }}
      Requests for {{ first . | value }} GPU(s) wait there.{{ end }}
