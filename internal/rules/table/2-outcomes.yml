name: yarn-outcomes
interval: 1m
note: Applications that are refused or fail.
rules:
  - record: yarn:condition:lasting
    condition: stopped
    note: A queue that was retired in good order refuses nothing.
    expr: |
      yarn:condition:held{condition="stopped"}
      and increase(yarn:condition:held{condition="stopped"}[1d]) > 0

  - alert: YarnQueueRefusesApplications
    fires: A stopped queue has refused a submission within a day, or a queue has all the applications that it may
    expr: |
      yarn:condition:lasting{condition="stopped", class!="critical"}
      or yarn:condition:held{condition="full", class!="critical"}
    for: 15m
    severity: warning
    about: queue
    summary: A queue refuses new applications.
    description: >-
      {{ $labels.queue }} {{ if eq $labels.condition "full" }}has reached its maximum of applications, and refuses new ones
      {{- else }}is stopped, and applications are still submitted to it{{ end }}.

  - alert: YarnAllQueuesStopped
    fires: Every queue in use is stopped
    expr: yarn:condition:held{condition="all_stopped"}
    for: 10m
    severity: critical
    about: partition
    summary: Every queue that is in use is stopped.
    description: All {{ $value }} queue(s) in use refuse new applications.

  - record: yarn:applications_ended:increase5m
    note: Killed applications count neither way. Without the accounting collector, the scheduler's own count stands in.
    expr: |
      max by (cluster, queue, final_status) (
        increase(yarn_queue_applications_ended_total{leaf="true", final_status!="killed"}[5m]) > 0
        or label_replace(increase(yarn_queue_applications_finished_total{leaf="true", outcome!="killed"}[5m]) > 0, "final_status", "$1", "outcome", "(.*)")
        unless on (cluster) last_over_time(yarn_queue_applications_ended_total{queue="root"}[10m])
      )

  - record: yarn:applications_ended:increase30m
    expr: sum_over_time(yarn:applications_ended:increase5m[30m]) / 5

  - record: yarn:applications_failed:high_ratio30m
    expr: |
      sum by (cluster, queue) (yarn:applications_ended:increase30m{final_status="failed"})
      / sum by (cluster, queue) (yarn:applications_ended:increase30m)
      > on (cluster, queue) group_right ()
      max without (instance, pod, threshold) (last_over_time(yarn_queue_alert_threshold{threshold="failed_share"}[10m]))

  - record: yarn:applications_failed:for_long
    note: A queue with few jobs takes longer to judge. Five failures are over half of its last three hours, began 45 minutes ago, and go on.
    expr: |
      sum by (cluster, queue) (sum_over_time(yarn:applications_ended:increase5m{final_status="failed"}[3h])) / 5 > 4.5
      > sum by (cluster, queue) (sum_over_time(yarn:applications_ended:increase5m[3h])) / 5 / 2
      and on (cluster, queue) present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[2h] offset 45m)
      and on (cluster, queue) present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[15m])

  - record: yarn:applications_failed:going_on
    note: Five failures, and they have not stopped.
    expr: |
      yarn:applications_failed:high_ratio30m and on (cluster, queue) (
        yarn:applications_ended:increase30m{final_status="failed"} > 4.5 and yarn:applications_ended:increase5m
        or yarn:applications_failed:for_long
      )

  - record: yarn:condition:lasting
    condition: failing
    note: Between the runs of an hourly batch nothing ends, and that is no recovery.
    expr: |
      yarn:applications_failed:going_on
      or last_over_time(yarn:applications_failed:going_on[1h]) and count_over_time(yarn:applications_failed:going_on[2h]) > 15
      unless on (cluster, queue) yarn:applications_ended:increase30m{final_status!="failed"}

  - alert: YarnQueueApplicationsFailing
    fires: Most of a queue's applications fail, at least five have, and it goes on
    expr: yarn:condition:lasting{condition="failing", class!="critical"}
    for: 15m
    severity: warning
    about: failures
    summary: Most of a queue's applications fail.
    description: >-
      {{ humanizePercentage $value }} of the latest applications in {{ $labels.queue }} failed.
      {{- with printf "topk(1, max by (cause) (increase(yarn_queue_application_failures_total{cluster=%q, queue=%q, kind!='killed'}[1h])) > 0)" $labels.cluster $labels.queue | query }}
      The commonest cause is {{ first . | label "cause" }}.{{ end }}

  - record: yarn:applications_failed:recently
    note: In the last minutes, or in two rounds of jobs that run up to half an hour apart.
    expr: |
      group by (cluster) (present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[3m]))
      or group by (cluster) (present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[27m]))
      and on (cluster) present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[27m] offset 27m)

  - alert: YarnMostQueuesFailing
    fires: Most applications fail in over two thirds of the queues, and in at least two
    note: Queues are counted, since one user's loop can be most of the cluster's applications.
    expr: |
      count without (queue, team, class) (
        yarn:applications_failed:high_ratio30m and on (cluster, queue) yarn:applications_ended:increase30m{final_status="failed"} > 1.5
      ) >= 2 > on (cluster) group_left ()
      count by (cluster) (group by (cluster, queue) (yarn:applications_ended:increase30m)) * 0.67 # threshold of YarnMostQueuesFailing
      and on (cluster) sum by (cluster) (yarn:applications_ended:increase30m{final_status="failed"}) > 9.5
      and on (cluster) yarn:applications_failed:recently
    threshold: The share of the queues
    for: 10m
    severity: critical
    about: partition
    summary: Applications fail across the cluster.
    description: >-
      In {{ $value }} queues, most applications of the last 30 minutes failed.
      {{- with printf "topk(1, sum by (cause) (increase(yarn_queue_application_failures_total{cluster=%q, leaf='true', kind!='killed'}[30m])) > 0)" $labels.cluster | query }}
      The commonest cause is {{ first . | label "cause" }}.{{ end }}
