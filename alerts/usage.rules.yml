# Usage that should not be possible. A number that is yours to tune has a "threshold" comment beside it.
#
# Every container holds memory, so a rule that should fire once for a queue selects resource="memory".
# yarn_queue_booked_resources exists where Hadoop's books are off. It schedules by them, so they count beside the truth.
# Vcores are not held against limits: Hadoop's default calculator does not enforce them.
groups:
  # These read every queue, and none is urgent.
  - name: yarn-usage
    interval: 4m
    rules:
      # YARN-7699. Borrowing the idle nodes of a non-exclusive partition needs no guarantee.
      - alert: YarnQueueUsageWithoutGuarantee
        expr: |
          max by (cluster, queue, partition, resource) (
            yarn_queue_allocated_resources{leaf="true", resource="memory"} > 0
            or yarn_queue_booked_resources{leaf="true", resource="memory", figure="used"} > 0
          )
          and on (cluster, queue, partition)
            max by (cluster, queue, partition) (yarn_queue_guaranteed_resources{leaf="true"}) == 0
          unless on (cluster, partition) yarn_partition_info{exclusive="false"}
          unless on (cluster, queue) yarn_queue_policy_info{class="best_effort"}
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
          team: &team >-
            {{ with printf "yarn_queue_policy_info{cluster=%q, queue=%q}" $labels.cluster $labels.queue | printf "%[1]s or on () last_over_time(%[1]s[1h])" | query -}}
            {{ sortByLabel "team" . | first | label "team" }}{{ end }}
        annotations:
          summary: A queue runs containers where it is guaranteed nothing.
          description: >-
            {{ $labels.queue }} holds {{ humanize1024 $value }}B of memory on partition {{ $labels.partition }},
            where its guarantee is 0 in every resource.
          runbook_url: docs/runbooks/YarnQueueUsageWithoutGuarantee.md
          status_url: &queue-page >-
            http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: &queue-dashboard >-
            http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery $labels.queue }}
            {{- with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}

      # Where an application's queue is known, the alert names the queue in place of the field.
      - alert: YarnNonFinitePercentage
        expr: |
          max by (cluster, queue) (yarn_queue_nonfinite_usage_applications{leaf="true"} > 0)
            unless on (cluster, queue) yarn_queue_policy_info{class="best_effort"}
          or max by (cluster, source, field) (
            yarn_scrape_nonfinite_values{source!="apps"} > 0
            or yarn_scrape_nonfinite_values{source="apps"} > 0
              unless on (cluster) yarn_queue_nonfinite_usage_applications > 0
          )
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
          team: *team
        annotations:
          summary: Hadoop reports a percentage that is infinite or not a number.
          description: >-
            The ResourceManager gives {{ $value }} non-finite value(s) for
            {{ with $labels.queue }}the usage of applications in {{ . }}{{ else }}{{ $labels.field }} in {{ $labels.source }}{{ end }}.
          runbook_url: docs/runbooks/YarnNonFinitePercentage.md
          status_url: *queue-page
          dashboard_url: *queue-dashboard

      - alert: YarnQueueNegativeUsage
        expr: |
          min by (cluster, queue, partition, resource, figure) (yarn_queue_booked_resources{leaf="true"} < 0)
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
          team: *team
        annotations:
          summary: The scheduler's books for a queue are negative.
          description: >-
            {{ $labels.queue }} has {{ if eq $labels.resource "memory" }}{{ humanize1024 $value }}B{{ else }}{{ humanize $value }}{{ end }}
            {{ $labels.resource }} {{ $labels.figure }} on partition {{ $labels.partition }}.
          runbook_url: docs/runbooks/YarnQueueNegativeUsage.md
          status_url: *queue-page
          dashboard_url: *queue-dashboard

      # Requests that borrow on a non-exclusive partition pass the maximum by design.
      - alert: YarnQueueAboveMaximum
        expr: |
          max by (cluster, queue, partition, resource) (
            yarn_queue_allocated_resources{queue!="root", resource!="vcores"} > yarn_queue_max_resources
            or yarn_queue_booked_resources{queue!="root", resource!="vcores", figure="used"} > ignoring (figure) yarn_queue_max_resources
          )
          unless on (cluster, partition) yarn_partition_info{exclusive="false"}
        for: 30m
        keep_firing_for: 5m
        labels:
          severity: warning
          team: *team
        annotations:
          summary: A queue holds more than its maximum.
          description: >-
            {{ $labels.queue }} holds {{ if eq $labels.resource "memory" }}{{ humanize1024 $value }}B{{ else }}{{ humanize $value }}{{ end }}
            {{ $labels.resource }} on partition {{ $labels.partition }}, above its maximum there.
          runbook_url: docs/runbooks/YarnQueueAboveMaximum.md
          status_url: *queue-page
          dashboard_url: *queue-dashboard

      - alert: YarnPartitionOvercommitted
        expr: |
          max by (cluster, partition, resource) (
            yarn_queue_allocated_resources{queue="root", resource!="vcores"}
            or yarn_queue_booked_resources{queue="root", resource!="vcores", figure="used"}
          )
          > max by (cluster, partition, resource) (yarn_partition_capacity_resources)
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: The queues hold more than the partition has.
          description: >-
            The queues hold {{ if eq $labels.resource "memory" }}{{ humanize1024 $value }}B{{ else }}{{ humanize $value }}{{ end }}
            {{ $labels.resource }} on partition {{ $labels.partition }}, above the partition's size.
          runbook_url: docs/runbooks/YarnPartitionOvercommitted.md
          dashboard_url: &overview >-
            http://localhost:3000/d/yarn-overview?var-cluster={{ urlquery $labels.cluster }}
            {{- with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}

      - alert: YarnQueueUsageWithoutApplications
        expr: |
          max by (cluster, queue, partition, resource) (
            yarn_queue_allocated_resources{leaf="true", resource="memory"} + yarn_queue_reserved_resources{leaf="true", resource="memory"} > 0
            or yarn_queue_booked_resources{leaf="true", resource="memory", figure="used"} > 0
          )
          and on (cluster, queue) max by (cluster, queue) (yarn_queue_applications{leaf="true"}) == 0
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
          team: *team
        annotations:
          summary: A queue with no application is charged for resources.
          description: >-
            {{ $labels.queue }} is charged {{ humanize1024 $value }}B of memory on partition {{ $labels.partition }}
            and has no application.
          runbook_url: docs/runbooks/YarnQueueUsageWithoutApplications.md
          status_url: *queue-page
          dashboard_url: *queue-dashboard
