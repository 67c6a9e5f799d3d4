# Printed by `yarn_exporter rules`. To change a time, a link or the job's name, give that command a settings file.
groups:
  # The exporter judges each snapshot, and gives what is amiss as yarn_condition. These rules add the time.
  # Several count samples as minutes, so keep the groups' intervals.
  - name: yarn-waiting
    interval: 1m
    rules:
      # A condition outlasts one scrape that misses it, and the first ten minutes of a failover or of a source that fails.
      - record: yarn:condition:held
        expr: |
          max without (instance, pod) (
            yarn_condition or last_over_time(yarn_condition[90s])
            or last_over_time(yarn_condition[10m]) and on (cluster) max_over_time(yarn_conditions_complete[10m]) == 1
            unless on (cluster) yarn_conditions_complete == 1
          )
      # Where the nodes are missing, an autoscaler gets 15 minutes more to start them.
      - alert: YarnQueueRequestCanNeverStart
        expr: |
          group without (condition) (
            yarn:condition:held{condition="never_starts", class!="critical"}
            or yarn:condition:held{condition="no_nodes", class!="critical"} and yarn:condition:held{condition="no_nodes"} offset 15m
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: An application asks for what it can never get.
          description: A request in {{ $labels.queue }} cannot be met on partition {{ $labels.partition }}{{ with $labels.resource }}, for lack of {{ . }}{{ end }}.
          reason: '{{ with printf "yarn_queue_wait_reason_info{cluster=%q, queue=%q, partition=~%q}" $labels.cluster $labels.queue (or $labels.partition ".+") | query }}{{ first . | label "reason" }}{{ with first . | label "limiting_resource" }} ({{ . }}){{ end }}{{ else }}none found{{ end }}'
          runbook_url: docs/runbooks/YarnQueueRequestCanNeverStart.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - alert: YarnQueueDemandCanNeverStart
        expr: yarn:condition:held{condition="zero_limit"}
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: A queue's configuration lets none of its demand start.
          description: '{{ $labels.queue }} waits on partition {{ $labels.partition }}, where its limit{{ with $labels.resource }} of {{ . }}{{ end }} is 0.'
          reason: '{{ with printf "yarn_queue_wait_reason_info{cluster=%q, queue=%q, partition=~%q}" $labels.cluster $labels.queue (or $labels.partition ".+") | query }}{{ first . | label "reason" }}{{ with first . | label "limiting_resource" }} ({{ . }}){{ end }}{{ else }}none found{{ end }}'
          runbook_url: docs/runbooks/YarnQueueDemandCanNeverStart.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - alert: YarnQueueStarved
        expr: yarn:condition:held{condition="starved", class!="critical"}
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A queue waits although it is below its guarantee.
          description: '{{ $labels.queue }} holds {{ humanizePercentage $value }} of its guarantee on partition {{ $labels.partition }}, and waits for more.'
          reason: '{{ with printf "yarn_queue_wait_reason_info{cluster=%q, queue=%q, partition=~%q}" $labels.cluster $labels.queue (or $labels.partition ".+") | query }}{{ first . | label "reason" }}{{ with first . | label "limiting_resource" }} ({{ . }}){{ end }}{{ else }}none found{{ end }}'
          runbook_url: docs/runbooks/YarnQueueStarved.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - alert: YarnGPUsIdleWhileRequestsWait
        expr: yarn:condition:held{condition="free_gpus"}
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: GPUs are idle while requests for GPUs wait.
          description: '{{ $value }} GPU(s) are idle on partition {{ $labels.partition }} while {{ $labels.queue }} waits for some.'
          reason: '{{ with printf "yarn_queue_wait_reason_info{cluster=%q, queue=%q, partition=~%q}" $labels.cluster $labels.queue (or $labels.partition ".+") | query }}{{ first . | label "reason" }}{{ with first . | label "limiting_resource" }} ({{ . }}){{ end }}{{ else }}none found{{ end }}'
          runbook_url: docs/runbooks/YarnGPUsIdleWhileRequestsWait.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      # Small jobs that pass a stuck one do not move this floor.
      - record: yarn:backlog:min10m
        expr: min_over_time(yarn:condition:held{condition="backlog"}[10m])
      # The containers that a waiting queue is given. Hadoop counts them for all partitions together.
      - record: yarn:allocations:rate5m
        expr: |
          group without (condition, resource) (yarn:condition:held{condition=~"backlog|queued"})
          * on (cluster, queue) group_left ()
          max by (cluster, queue) (rate(yarn_queue_container_allocations_total{leaf="true"}[5m]))
      # In two hours the queue was given as many containers as now wait. A backlog of GPUs must have dipped too.
      - record: yarn:backlog:turning_over
        expr: |
          yarn:condition:held{condition="served"}
          <= on (cluster, queue) group_left () max by (cluster, queue) (60 * sum_over_time(yarn:allocations:rate5m[2h]) > 0)
          unless ignoring (condition) resets(yarn:condition:held{condition="backlog", resource!="memory"}[2h]) == 0
      # A limit that only paces a batch lets the line of applications shrink.
      - record: yarn:queued:draining
        expr: |
          min_over_time(yarn:condition:held{condition="queued"}[15m])
          < min_over_time(yarn:condition:held{condition="queued"}[15m] offset 30m)
      # Each rule of this name gives one condition, where time has shown it to be trouble.
      - record: yarn:condition:lasting
        expr: |
          yarn:condition:held{condition="backlog"}
          and count_over_time(yarn:condition:held{condition="backlog"}[2h]) > 110
          and resets(yarn:backlog:min10m[110m]) == 0
          unless ignoring (condition) yarn:backlog:turning_over
        labels:
          condition: backlog
      # An application behind a backlog that drains is waiting its turn.
      - record: yarn:condition:lasting
        expr: |
          yarn:condition:held{condition="not_started"}
          unless on (cluster, queue) yarn:queued:draining
          unless on (cluster, queue, partition) yarn:backlog:min10m{resource="memory"} < yarn:backlog:min10m offset 100m
        labels:
          condition: not_started
      # On a busy cluster, a limit and a full partition take turns as the reason.
      - record: yarn:condition:lasting
        expr: |
          (
            yarn:condition:held{condition=~"master_limit|application_limit|user_limit"}
            or count_over_time(yarn:condition:held{condition=~"master_limit|application_limit|user_limit"}[40m]) > 10
            and on (cluster, queue, partition) yarn:condition:held{condition="backlog"}
          ) unless on (cluster, queue) yarn:queued:draining
      - record: yarn:condition:lasting
        expr: |
          yarn:condition:held{condition="reservation"}
          and count_over_time(yarn:condition:held{condition="reservation"}[55m]) > 50
          unless on (cluster, queue, partition) max_over_time(yarn:allocations:rate5m[45m]) > 0
        labels:
          condition: reservation
      # A wait that has a more exact alert needs no second one.
      - record: yarn:queue_stuck:info
        expr: |
          group without (condition, resource) (
            yarn:condition:lasting{condition=~"master_limit|application_limit|user_limit|reservation", class!="critical"}
            or yarn:condition:lasting{condition=~"backlog|not_started", class!="critical"}
            unless on (cluster, queue, partition) yarn:condition:held{condition=~"starved|never_starts|no_nodes|zero_limit|free_gpus"}
          )
      # It stays until the backlog has halved, or has moved for two hours, so that a dip does not start it again.
      - alert: YarnQueueMakesNoProgress
        expr: |
          yarn:queue_stuck:info
          or count_over_time(yarn:queue_stuck:info[2h]) > 10 and ignoring (condition, resource) (
            max_over_time(yarn:condition:held{condition="backlog"}[20m]) > max_over_time(yarn:condition:held{condition="backlog"}[2h]) / 2
            and yarn:condition:held{condition="backlog"}
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Work has waited for long, and nothing says that it will start.
          description: 'Work in {{ $labels.queue }} is stuck on partition {{ $labels.partition }}. Conditions: {{- range printf "group by (condition) (last_over_time(yarn:condition:lasting{cluster=%q, queue=%q, partition=%q}[2h]))" $labels.cluster $labels.queue $labels.partition | query | sortByLabel "condition" }} {{ label "condition" . }}{{ end }}.'
          reason: '{{ with printf "yarn_queue_wait_reason_info{cluster=%q, queue=%q, partition=~%q}" $labels.cluster $labels.queue (or $labels.partition ".+") | query }}{{ first . | label "reason" }}{{ with first . | label "limiting_resource" }} ({{ . }}){{ end }}{{ else }}none found{{ end }}'
          runbook_url: docs/runbooks/YarnQueueMakesNoProgress.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      # Minutes are counted, so that several short misses add up.
      - record: yarn:condition:lasting
        expr: |
          max_over_time(yarn:condition:held{condition="late"}[10m])
          and count_over_time(yarn:condition:held{condition="late"}[1h]) >= 5
        labels:
          condition: late
      # The mean is for waits that end between two scrapes.
      - record: yarn:condition:lasting
        expr: |
          round(max by (cluster, queue) (
            increase(yarn_queue_application_wait_seconds_sum{leaf="true"}[30m])
            / (increase(yarn_queue_application_wait_seconds_count{leaf="true"}[30m]) >= 5)
          )) > on (cluster, queue) group_right ()
          max without (instance, pod, threshold) (last_over_time(yarn_queue_alert_threshold{threshold="wait_objective"}[10m]))
        labels:
          condition: late_on_average
      - alert: YarnQueueWaitObjectiveMissed
        expr: max without (condition) (yarn:condition:lasting{condition=~"late|late_on_average", class!="critical"})
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: Applications wait longer than the queue's objective.
          description: Applications in {{ $labels.queue }} have waited {{ humanizeDuration $value }} {{- with printf "yarn_queue_wait_objective_seconds{cluster=%q, queue=%q}" $labels.cluster $labels.queue | query }}, against an objective of {{ first . | value | humanizeDuration }}{{ end }}.
          runbook_url: docs/runbooks/YarnQueueWaitObjectiveMissed.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - alert: YarnCriticalQueueLate
        expr: max without (condition) (yarn:condition:lasting{condition=~"late|late_on_average", class="critical"})
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Applications of a critical queue wait longer than its objective.
          description: Applications in {{ $labels.queue }} have waited {{ humanizeDuration $value }} {{- with printf "yarn_queue_wait_objective_seconds{cluster=%q, queue=%q}" $labels.cluster $labels.queue | query }}, against an objective of {{ first . | value | humanizeDuration }}{{ end }}.
          runbook_url: docs/runbooks/YarnCriticalQueueLate.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
  # Applications that are refused or fail.
  - name: yarn-outcomes
    interval: 1m
    rules:
      # A queue that was retired in good order refuses nothing.
      - record: yarn:condition:lasting
        expr: |
          yarn:condition:held{condition="stopped"}
          and increase(yarn:condition:held{condition="stopped"}[1d]) > 0
        labels:
          condition: stopped
      - alert: YarnQueueRefusesApplications
        expr: |
          yarn:condition:lasting{condition="stopped", class!="critical"}
          or yarn:condition:held{condition="full", class!="critical"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A queue refuses new applications.
          description: '{{ $labels.queue }} {{ if eq $labels.condition "full" }}has reached its maximum of applications, and refuses new ones {{- else }}is stopped, and applications are still submitted to it{{ end }}.'
          runbook_url: docs/runbooks/YarnQueueRefusesApplications.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - alert: YarnAllQueuesStopped
        expr: yarn:condition:held{condition="all_stopped"}
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: Every queue that is in use is stopped.
          description: All {{ $value }} queue(s) in use refuse new applications.
          runbook_url: docs/runbooks/YarnAllQueuesStopped.md
          dashboard_url: http://localhost:3000/d/yarn-overview?var-cluster={{ urlquery $labels.cluster }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      # Killed applications count neither way. Without the accounting collector, the scheduler's own count stands in.
      - record: yarn:applications_ended:increase5m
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
      # A queue with few jobs takes longer to judge. Five failures are over half of its last three hours, began 45 minutes ago, and go on.
      - record: yarn:applications_failed:for_long
        expr: |
          sum by (cluster, queue) (sum_over_time(yarn:applications_ended:increase5m{final_status="failed"}[3h])) / 5 > 4.5
          > sum by (cluster, queue) (sum_over_time(yarn:applications_ended:increase5m[3h])) / 5 / 2
          and on (cluster, queue) present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[2h] offset 45m)
          and on (cluster, queue) present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[15m])
      # Five failures, and they have not stopped.
      - record: yarn:applications_failed:going_on
        expr: |
          yarn:applications_failed:high_ratio30m and on (cluster, queue) (
            yarn:applications_ended:increase30m{final_status="failed"} > 4.5 and yarn:applications_ended:increase5m
            or yarn:applications_failed:for_long
          )
      # Between the runs of an hourly batch nothing ends, and that is no recovery.
      - record: yarn:condition:lasting
        expr: |
          yarn:applications_failed:going_on
          or last_over_time(yarn:applications_failed:going_on[1h]) and count_over_time(yarn:applications_failed:going_on[2h]) > 15
          unless on (cluster, queue) yarn:applications_ended:increase30m{final_status!="failed"}
        labels:
          condition: failing
      - alert: YarnQueueApplicationsFailing
        expr: yarn:condition:lasting{condition="failing", class!="critical"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Most of a queue's applications fail.
          description: '{{ humanizePercentage $value }} of the latest applications in {{ $labels.queue }} failed. {{- with printf "topk(1, max by (cause) (increase(yarn_queue_application_failures_total{cluster=%q, queue=%q, kind!=''killed''}[1h])) > 0)" $labels.cluster $labels.queue | query }} The commonest cause is {{ first . | label "cause" }}.{{ end }}'
          runbook_url: docs/runbooks/YarnQueueApplicationsFailing.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}#failures
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      # In the last minutes, or in two rounds of jobs that run up to half an hour apart.
      - record: yarn:applications_failed:recently
        expr: |
          group by (cluster) (present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[3m]))
          or group by (cluster) (present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[27m]))
          and on (cluster) present_over_time(yarn:applications_ended:increase5m{final_status="failed"}[27m] offset 27m)
      # Queues are counted, since one user's loop can be most of the cluster's applications.
      - alert: YarnMostQueuesFailing
        expr: |
          count without (queue, team, class) (
            yarn:applications_failed:high_ratio30m and on (cluster, queue) yarn:applications_ended:increase30m{final_status="failed"} > 1.5
          ) >= 2 > on (cluster) group_left ()
          count by (cluster) (group by (cluster, queue) (yarn:applications_ended:increase30m)) * 0.67 # threshold of YarnMostQueuesFailing
          and on (cluster) sum by (cluster) (yarn:applications_ended:increase30m{final_status="failed"}) > 9.5
          and on (cluster) yarn:applications_failed:recently
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: Applications fail across the cluster.
          description: In {{ $value }} queues, most applications of the last 30 minutes failed. {{- with printf "topk(1, sum by (cause) (increase(yarn_queue_application_failures_total{cluster=%q, leaf='true', kind!='killed'}[30m])) > 0)" $labels.cluster | query }} The commonest cause is {{ first . | label "cause" }}.{{ end }}
          runbook_url: docs/runbooks/YarnMostQueuesFailing.md
          dashboard_url: http://localhost:3000/d/yarn-overview?var-cluster={{ urlquery $labels.cluster }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
  # Usage that should not be possible, and work that is wasted.
  - name: yarn-usage
    interval: 1m
    rules:
      # An excess over a lowered maximum needs nobody while it drains.
      - alert: YarnUsageAnomalous
        expr: |
          max without (resource) (
            yarn:condition:held{condition=~"non_finite|no_guarantee|overcommitted"}
            or yarn:condition:held{condition="above_maximum"} >= max_over_time(yarn:condition:held{condition="above_maximum"}[1h])
            and yarn:condition:held{condition="above_maximum"} offset 30m
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Usage is outside what the configuration allows for.
          description: '{{ if eq $labels.condition "no_guarantee" }}{{ $labels.queue }} holds {{ humanize1024 $value }}B of memory on partition {{ $labels.partition }}, where it is guaranteed nothing. {{- else if eq $labels.condition "above_maximum" }}{{ $labels.queue }} stays above its maximum on partition {{ $labels.partition }}. {{- else if eq $labels.condition "overcommitted" }}The queues hold more than partition {{ $labels.partition }} has. {{- else }}Hadoop gives {{ $value }} percentage(s) as INF or NaN{{ with $labels.queue }}, for applications in {{ . }}{{ end }}.{{ end }}'
          runbook_url: docs/runbooks/YarnUsageAnomalous.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - alert: YarnSchedulerBooksWrong
        expr: group without (condition, partition, resource) (yarn:condition:held{condition=~"negative|leaked"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The scheduler's books for a queue are wrong.
          description: The scheduler goes by wrong amounts for {{ $labels.queue }}. {{- range printf "group by (condition, partition) (yarn:condition:held{cluster=%q, queue=%q, condition=~'negative|leaked'})" $labels.cluster $labels.queue | query | sortByLabel "partition" }} On partition {{ label "partition" . }} they are {{ if eq (label "condition" .) "negative" }}negative{{ else }}too high{{ end }}.{{ end }}
          runbook_url: docs/runbooks/YarnSchedulerBooksWrong.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      # What each leaf holds, where that is not 0. A sample stands for one minute.
      - record: queue_partition_resource:yarn_queue_allocated_resources:max
        expr: max without (instance, pod, leaf) (yarn_queue_allocated_resources{leaf="true"} > 0)
      # 1 for each minute that was sampled.
      - record: cluster:yarn_queue_allocated_resources:present
        expr: group without (instance, pod, queue, leaf, partition, resource) (yarn_queue_allocated_resources{queue="root"})
      - record: queue_resource:yarn_queue_preempted_resource_seconds:rate5m
        expr: max without (instance, pod, leaf) (rate(yarn_queue_preempted_resource_seconds_total{leaf="true"}[5m]) > 0)
      - record: queue_resource:yarn_queue_preempted_resource_seconds:rate3h
        expr: sum_over_time(queue_resource:yarn_queue_preempted_resource_seconds:rate5m{resource!="vcores"}[3h]) / 180
      # In three hours, 256 GiB-hours or 4 GPU-hours were lost, on at least three occasions.
      - record: yarn:preempted_hours:repeatedly
        expr: |
          (
            3 * queue_resource:yarn_queue_preempted_resource_seconds:rate3h{resource="memory"} > 256 * 2^30
            or 3 * queue_resource:yarn_queue_preempted_resource_seconds:rate3h{resource!="memory"} > 4
            unless on (cluster, resource) yarn_resource_info{unit="bytes"}
          ) and count_over_time(present_over_time(queue_resource:yarn_queue_preempted_resource_seconds:rate5m[20m])[3h:20m]) >= 3
      - record: yarn:condition:lasting
        expr: |
          max by (cluster, queue) (
            yarn:preempted_hours:repeatedly / on (cluster, queue, resource) group_left ()
            sum by (cluster, queue, resource) (sum_over_time(queue_partition_resource:yarn_queue_allocated_resources:max{resource!="vcores"}[3h]) / 60)
          ) > on (cluster, queue) group_right ()
          max without (instance, pod, threshold) (last_over_time(yarn_queue_alert_threshold{threshold="preempted_share"}[10m]))
        labels:
          condition: preempted
      - alert: YarnQueueLosingWorkToPreemption
        expr: yarn:condition:lasting{condition="preempted", class!="critical"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Preemption throws away much of a queue's work.
          description: In three hours, {{ $labels.queue }} lost work to preemption equal to {{ humanizePercentage $value }} of what it held.
          runbook_url: docs/runbooks/YarnQueueLosingWorkToPreemption.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - record: yarn:gpu_idle_holder_age_seconds:max
        expr: max without (instance, pod) (yarn_gpu_idle_holder_age_seconds)
      # Counting minutes lets the hour outlast a failover or a moment of work.
      - record: yarn:gpus_idle:1h
        expr: |
          count without (node, uuid) (
            last_over_time(yarn:gpu_idle_holder_age_seconds:max[3m]) >= 55 * 60
            and count_over_time(yarn:gpu_idle_holder_age_seconds:max[1h]) >= 55
          )
      # Hadoop 3.5.0 seldom says who holds a device, so all of a queue's GPUs together count too.
      - alert: YarnGPUsHeldButIdle
        expr: |
          (
            sum without (application) (yarn:gpus_idle:1h) or max without (condition, class) (
              yarn:condition:held{condition="idle_gpus"} and count_over_time(yarn:condition:held{condition="idle_gpus"}[1h]) >= 55
            )
          ) >= 1 # threshold of YarnGPUsHeldButIdle
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A queue has held GPUs for an hour without using them.
          description: '{{ $labels.queue }} holds {{ $value }} GPU(s) on partition {{ $labels.partition }} that have been idle for an hour. {{- with printf "topk(1, yarn:gpus_idle:1h{cluster=%q, queue=%q, partition=%q, application!=''''})" $labels.cluster $labels.queue $labels.partition | query }} The most, {{ first . | value }}, are held by {{ first . | label "application" }}.{{ end }} {{- with printf "max(yarn_queue_pending_resources{cluster=%q, partition=%q, queue=''root'', resource=''yarn.io/gpu''}) > 0" $labels.cluster $labels.partition | query }} Requests for {{ first . | value }} GPU(s) wait there.{{ end }}'
          runbook_url: docs/runbooks/YarnGPUsHeldButIdle.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
  # The yardsticks are a queue's busiest and quietest hours of eight days, so a nightly or weekly batch is usual.
  # The latest 12 hours are left out, or a departure would become its own yardstick.
  - name: yarn-history
    interval: 5m
    rules:
      - record: cluster:yarn_queue_allocated_resources:count1h
        expr: sum by (cluster) (count_over_time(cluster:yarn_queue_allocated_resources:present[1h]))
      - record: yarn:partition_size:quarter
        expr: max by (cluster, partition, resource) (last_over_time(yarn_partition_capacity_resources[15m])) / 4 > 0
      # Only those with a twentieth of a partition have a history, so that the week's ranges read few series.
      - record: queue_partition_resource:yarn_queue_allocated_resources:large_avg1h
        expr: |
          sum by (cluster, queue, partition, resource) (sum_over_time(queue_partition_resource:yarn_queue_allocated_resources:max{resource!="vcores"}[1h]))
          / on (cluster) group_left () cluster:yarn_queue_allocated_resources:count1h
          > on (cluster, partition, resource) group_left () yarn:partition_size:quarter / 5
      # The quietest hour of a queue that has always held a quarter of the partition.
      - record: yarn:usage:steady_floor
        expr: |
          min_over_time(queue_partition_resource:yarn_queue_allocated_resources:large_avg1h[8d] offset 12h)
          > on (cluster, partition, resource) group_left () yarn:partition_size:quarter
          and count_over_time(queue_partition_resource:yarn_queue_allocated_resources:large_avg1h[8d] offset 12h)
          >= on (cluster) group_left () max by (cluster) (count_over_time(cluster:yarn_queue_allocated_resources:count1h[8d] offset 12h))
      - record: yarn:usage:departure
        expr: |
          (queue_partition_resource:yarn_queue_allocated_resources:large_avg1h > on (cluster, partition, resource) group_left () yarn:partition_size:quarter)
          / on (cluster, queue, partition, resource) max by (cluster, queue, partition, resource) (
            max_over_time(queue_partition_resource:yarn_queue_allocated_resources:large_avg1h[8d] offset 12h)
            or 0 * queue_partition_resource:yarn_queue_allocated_resources:large_avg1h
          )
        labels:
          condition: more
      # A fall must be twice as steep as a rise.
      - record: yarn:usage:departure
        expr: |
          yarn:usage:steady_floor / 2
          / (queue_partition_resource:yarn_queue_allocated_resources:large_avg1h or 0 * yarn:usage:steady_floor)
        labels:
          condition: less
      - alert: YarnQueueUsageUnusual
        expr: |
          max by (cluster, queue) (yarn:usage:departure) > on (cluster, queue) group_right ()
          max without (instance, pod, threshold) (last_over_time(yarn_queue_alert_threshold{threshold="unusual_factor"}[10m]))
          and on (cluster) present_over_time(cluster:yarn_queue_allocated_resources:count1h[1d] offset 7d)
          and on (cluster, queue) (present_over_time(yarn_queue_info{leaf="true"}[1h] offset 7d)
            or present_over_time(queue_partition_resource:yarn_queue_allocated_resources:large_avg1h[1d] offset 7d))
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A queue's usage is far from anything in its last week.
          description: '{{ $labels.queue }} has held far {{- with printf "topk(1, yarn:usage:departure{cluster=%q, queue=%q})" $labels.cluster $labels.queue | query }} {{ first . | label "condition" }} {{ first . | label "resource" }} on partition {{ first . | label "partition" }}{{ else }} more or less{{ end }} than in any hour of its last week.'
          runbook_url: docs/runbooks/YarnQueueUsageUnusual.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
  # These give one number, yarn:nodes_lost:count: the nodes that were lost within a week, and not replaced.
  # Hadoop's own count will not do. It keeps a node that was replaced, and starts at 0 in each epoch, which a restart or a failover begins.
  # A partition with expected_nodes in the policy file needs none of this.
  - name: yarn-lost-nodes
    interval: 1m
    rules:
      - record: yarn:nodes:tally
        expr: max without (instance, pod) (yarn_partition_node_tally)
      # The nodes that have stayed for a day. An autoscaler's come and go, and Hadoop may list them as lost when they are terminated.
      - record: yarn:nodes:settled
        expr: floor(quantile_over_time(0.02, yarn:nodes:tally{tally="not_lost"}[1d]))
      # The least that the three tallies agree on. Nodes that had not settled are missed only while work waits for room.
      - record: yarn:nodes_lost:in_epoch
        expr: |
          min without (tally) (
            clamp_min(max_over_time(yarn:nodes:settled[7d]) - yarn:nodes:tally, 0)
            unless on (cluster, partition) count_over_time(yarn:condition:held{condition="short"}[20m]) >= 15
            or max_over_time(yarn:nodes:tally{tally!="lost"}[7d]) - yarn:nodes:tally
            or yarn:nodes:tally - min_over_time(yarn:nodes:tally{tally="lost"}[7d])
          )
      - record: yarn:nodes_wanted:in_epoch
        expr: yarn:nodes_lost:in_epoch + ignoring (tally) yarn:nodes:tally{tally="in_service"}
      # A ResourceManager that takes over knows of no lost node, so it is compared with what each earlier one should have had.
      - record: yarn:nodes_lost:after_epoch
        expr: |
          (last_over_time(yarn:nodes_wanted:in_epoch[7d]) unless yarn:nodes_wanted:in_epoch)
          - on (cluster, partition) group_left () max by (cluster, partition) (yarn:nodes:tally{tally="in_service"})
      # A loss that was once made good stays so.
      - record: yarn:nodes_lost:count
        expr: |
          sum without (epoch) (
            yarn:nodes_lost:in_epoch
            or clamp_min(min_over_time(yarn:nodes_lost:after_epoch[7d]), 0) and yarn:nodes_lost:after_epoch
          )
  # Nodes that fail are a ticket. Each rule named yarn:nodes_missing:ratio gives the share of a partition's nodes for one cause.
  - name: yarn-nodes
    interval: 1m
    rules:
      - record: partition_state:yarn_nodes:max
        expr: max without (instance, pod) (yarn_nodes)
      - record: yarn:nodes_in_service:held
        expr: sum without (state) (last_over_time(partition_state:yarn_nodes:max{state=~"running|unhealthy"}[10m]))
      - record: yarn:node_unhealthy:info
        expr: group without (instance, pod) (yarn_node_unhealthy_info)
      - record: yarn:nodes_missing:ratio
        expr: |
          (last_over_time(yarn:nodes_lost:count[10m]) > 0)
          / (last_over_time(yarn:nodes_lost:count[10m]) + yarn:nodes_in_service:held)
        labels:
          condition: nodes_lost
      - record: yarn:nodes_missing:ratio
        expr: yarn:condition:held{condition=~"nodes_unhealthy|nodes_below_expected"}
      # Each node's minutes and relapses are counted, which tells disks that flap from a round of maintenance.
      - record: yarn:nodes_missing:ratio
        expr: |
          count without (node) (
            present_over_time(yarn:node_unhealthy:info[15m]) and (
              count_over_time(yarn:node_unhealthy:info[2h]) > 15
              or count_over_time((yarn:node_unhealthy:info unless yarn:node_unhealthy:info offset 1m)[2h:1m]) >= 3
            )
          ) / (yarn:nodes_in_service:held > 0)
        labels:
          condition: nodes_often_unhealthy
      # Nodes were lost over an hour ago, came back, and are lost again.
      # That has cost 15 minutes for each node of the partition, which is more than a round of reboots does.
      - record: yarn:nodes_missing:ratio
        expr: |
          (yarn:nodes_lost:count > 0) / (yarn:nodes_lost:count + yarn:nodes_in_service:held)
          and max_over_time(yarn:nodes_lost:count[1h] offset 1h) > 0 and min_over_time(yarn:nodes_lost:count[1h]) == 0
          and on (cluster, partition) resets(yarn:nodes:tally{tally="lost"}[2h]) > 0
          and sum_over_time(yarn:nodes_lost:count[2h]) > 15 * (yarn:nodes_lost:count + yarn:nodes_in_service:held)
        labels:
          condition: nodes_often_lost
      # Nodes that often fail must stay well for an hour, so that a relapse raises no second ticket.
      - alert: YarnNodesMissing
        expr: |
          max without (condition) (
            yarn:nodes_missing:ratio{condition="nodes_unhealthy"}
            or max_over_time(yarn:nodes_missing:ratio{condition=~"nodes_often_.+"}[45m])
            or yarn:nodes_missing:ratio and yarn:nodes_missing:ratio offset 15m
          ) >= 0.05 # threshold of YarnNodesMissing
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Nodes are unhealthy or lost.
          description: Partition {{ $labels.partition }} lacks nodes. {{- range printf "yarn:nodes_missing:ratio{cluster=%q, partition=%q}" $labels.cluster $labels.partition | query | sortByLabel "condition" }} {{ value . | humanizePercentage }} are {{ label "condition" . | reReplaceAll "nodes_" "" | reReplaceAll "below_expected" "missing from its expected size" | reReplaceAll "_" " " }}. {{- else }} Some have failed again and again, and may do so once more.{{ end }}
          runbook_url: docs/runbooks/YarnNodesMissing.md
          dashboard_url: http://localhost:3000/d/yarn-overview?var-cluster={{ urlquery $labels.cluster }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
  # A partition that has shrunk in any way is a page, once work suffers for it. Each record asks one more question:
  # how much is gone (ratio), was it an accident (suspect), does work wait for it (hurting), and is it over (outage)?
  - name: yarn-partitions
    interval: 1m
    rules:
      - record: yarn:partition_size:held
        expr: max without (instance, pod) (last_over_time(yarn_partition_capacity_resources[10m]))
      # Without a resource label, nodes have failed. With one, the partition has shrunk, perhaps on purpose.
      - record: yarn:partition_gone:ratio
        expr: |
          (
            sum without (condition) (yarn:nodes_missing:ratio{condition!~"nodes_often_.+"})
            or group without (condition) (yarn:condition:held{condition="empty"} and yarn:condition:held{condition="empty"} offset 15m)
            or 1 - yarn:partition_size:held / max_over_time(yarn:partition_size:held[3d])
            unless on (cluster, partition) last_over_time(yarn_partition_expected_nodes[10m])
          ) > 0.3 # threshold of YarnPartitionNodesDown
      # An autoscaler would have acted. The backlog has grown for 15 minutes, or is as long as 40 minutes ago or more, with no node added.
      - record: yarn:shortage:unanswered
        expr: |
          min_over_time(yarn:condition:held{condition="short"}[5m]) > max_over_time(yarn:condition:held{condition="short"}[5m] offset 15m)
          and count_over_time(yarn:condition:held{condition="short"}[16m]) >= 15
          or yarn:condition:held{condition="short"} >= max_over_time(yarn:condition:held{condition="short"}[90m] offset 40m)
          and count_over_time(yarn:condition:held{condition="short"}[90m] offset 40m) >= 15
          and ignoring (condition) changes(yarn:partition_size:held[2h]) == 0
      # The nodes have failed, or left within the hour, or are needed and do not come.
      - record: yarn:partition_gone:suspect
        expr: |
          yarn:partition_gone:ratio{resource=""}
          or yarn:partition_gone:ratio and ignoring (condition) present_over_time(yarn:shortage:unanswered[30m])
          or yarn:partition_gone:ratio and 1 - yarn:partition_size:held / max_over_time(yarn:partition_size:held[1h]) > 0.3 # threshold of YarnPartitionNodesDown
      # A partition that is larger than at any time in the last 15 minutes is on its way back.
      - record: yarn:partition_gone:hurting
        expr: |
          group without (condition, resource) (
            yarn:condition:held{condition=~"short|capped"} and on (cluster, partition) yarn:partition_gone:suspect{resource=""}
            or yarn:condition:held{condition="short"} and ignoring (condition) yarn:partition_gone:suspect
          ) unless on (cluster, partition) yarn:partition_size:held > max_over_time(yarn:partition_size:held[10m] offset 5m)
      # It has grown by a third, and is large enough for its work. One that scales may not see its old peak again for days.
      - record: yarn:partition_size:regrown
        expr: |
          yarn:partition_size:held >= max_over_time(yarn:partition_size:held[2h]) > min_over_time(yarn:partition_size:held[2h]) * 4 / 3
          unless on (cluster, partition) yarn:condition:held{condition="short"}
      # 1 when work has suffered, and 0 when the nodes are back. In between there is no sample, so the last one stands.
      # Nodes that were unhealthy are back once they have stayed well for 45 minutes.
      - record: yarn:partition_gone:outage
        expr: |
          yarn:partition_gone:hurting and count_over_time(yarn:partition_gone:hurting[15m]) >= 14
          or 0 * group without (resource) (yarn:partition_size:held)
          unless on (cluster, partition) (yarn:partition_gone:ratio unless yarn:partition_size:regrown)
          unless on (cluster, partition) max_over_time(yarn:nodes_missing:ratio{condition="nodes_unhealthy"}[45m]) > 0.3 # threshold of YarnPartitionNodesDown
      - alert: YarnPartitionNodesDown
        expr: |
          clamp_max(max without (resource) (last_over_time(yarn:partition_gone:ratio[1h])), 1)
          and (yarn:partition_gone:hurting or last_over_time(yarn:partition_gone:outage[7d]) == 1)
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: A partition has lost much of its capacity, and work waits for it.
          description: Partition {{ $labels.partition }} has lost {{ humanizePercentage $value }} of its capacity. {{- range printf "yarn:nodes_missing:ratio{cluster=%q, partition=%q, condition!~'nodes_often_.+'}" $labels.cluster $labels.partition | query | sortByLabel "condition" }} {{ value . | humanizePercentage }} of its nodes are {{ label "condition" . | reReplaceAll "nodes_" "" | reReplaceAll "below_expected" "missing from its expected size" }}. {{- else }}{{ if printf "last_over_time(yarn:nodes_missing:ratio{cluster=%q, partition=%q, condition='nodes_unhealthy'}[45m])" $labels.cluster $labels.partition | query }} Its nodes were unhealthy, and may turn so again. {{- else }}{{ with printf "yarn_nodes{cluster=%q, partition=%q, state='lost'} > 0" $labels.cluster $labels.partition | query }} Hadoop lists {{ first . | value }} lost node(s). {{- else }} Its nodes were shut down, decommissioned or are no longer listed.{{ end }}{{ end }}{{ end }}
          runbook_url: docs/runbooks/YarnPartitionNodesDown.md
          dashboard_url: http://localhost:3000/d/yarn-overview?var-cluster={{ urlquery $labels.cluster }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
  # Trouble that a ticket would not reach anyone in time for.
  - name: yarn-outages
    interval: 1m
    rules:
      - alert: YarnCriticalQueueInTrouble
        expr: |
          group without (condition, resource) (
            yarn:condition:lasting{class="critical", condition!~"late|late_on_average"}
            or yarn:condition:held{class="critical", condition=~"never_starts|full"}
            or yarn:condition:held{class="critical", condition=~"starved|no_nodes"} and yarn:condition:held{class="critical"} offset 15m
          ) unless on (cluster, queue) yarn:condition:held{condition="zero_limit"}
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: A critical queue cannot do its work.
          description: '{{ $labels.queue }} is in trouble. Conditions: {{- range printf "group by (condition) (yarn:condition:lasting{cluster=%[1]q, queue=%[2]q} or yarn:condition:held{cluster=%[1]q, queue=%[2]q, condition=~''never_starts|full|starved|no_nodes''})" $labels.cluster $labels.queue | query | sortByLabel "condition" }} {{ label "condition" . }}{{ end }}. {{- with printf "topk(1, max by (cause) (increase(yarn_queue_application_failures_total{cluster=%q, queue=%q, kind!=''killed''}[30m])) > 0)" $labels.cluster $labels.queue | query }} The commonest cause of failure is {{ first . | label "cause" }}.{{ end }}'
          reason: '{{ with printf "yarn_queue_wait_reason_info{cluster=%q, queue=%q, partition=~%q}" $labels.cluster $labels.queue (or $labels.partition ".+") | query }}{{ first . | label "reason" }}{{ with first . | label "limiting_resource" }} ({{ . }}){{ end }}{{ else }}none found{{ end }}'
          runbook_url: docs/runbooks/YarnCriticalQueueInTrouble.md
          status_url: http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery (or $labels.queue "root") }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - record: yarn:queue_blocked:info
        expr: |
          group without (condition, partition, resource) (
            yarn:condition:held{condition="starved"} and yarn:condition:held{condition="starved"} offset 30m
            or yarn:condition:lasting{condition=~"backlog|not_started|master_limit"}
            unless on (cluster, queue, partition) yarn:condition:held{condition=~"never_starts|no_nodes|zero_limit"}
          ) unless on (cluster, queue) max_over_time(yarn:allocations:rate5m[15m]) > 0
      - alert: YarnMostQueuesBlocked
        expr: |
          count without (queue, team, class) (yarn:queue_blocked:info) >= 3
          >= on (cluster) group_left () max by (cluster) (max_over_time(yarn_queues_in_use[15m])) * 0.5 # threshold of YarnMostQueuesBlocked
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: Most queues that have work get no containers.
          description: '{{ $value }} queues have long been waiting, and get no containers.'
          runbook_url: docs/runbooks/YarnMostQueuesBlocked.md
          dashboard_url: http://localhost:3000/d/yarn-overview?var-cluster={{ urlquery $labels.cluster }}{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}
      - record: yarn:scheduler:allocates_nothing
        expr: |
          max without (condition) (yarn:condition:held{condition="work_waits"})
          and on (cluster) max by (cluster) (rate(yarn_queue_container_allocations_total{queue="root"}[5m])) == 0
      # Work that nothing explains waits beside free capacity, heartbeats go unprocessed, or events pile up.
      - record: yarn:scheduler:signs_of_stall
        expr: |
          yarn:scheduler:allocates_nothing and on (cluster) (
            yarn:condition:held{condition="unexplained"}
            or max by (cluster) (rate(yarn_scheduler_node_updates_total[5m])) == 0 and on (cluster) yarn_nodes{state="running"} > 0
            or min_over_time(yarn_resourcemanager_event_queue_size{dispatcher="scheduler"}[2m]) > 10000
          )
      # The backlog of a stall soon reaches some limit, which hides the signs.
      # So this is 1 when they are seen, and 0 when the stall is over. In between there is no sample, so the last one stands.
      - record: yarn:scheduler:stall
        expr: |
          sgn(yarn:scheduler:signs_of_stall) and count_over_time(yarn:scheduler:signs_of_stall[7m]) >= 3
          or 0 * group without (instance, pod) (yarn_conditions_complete == 1)
          unless on (cluster) yarn:scheduler:signs_of_stall
          unless on (cluster) (yarn:scheduler:allocates_nothing and on (cluster) yarn:condition:held{condition="room_unused"})
      - alert: YarnSchedulerStalled
        expr: |
          yarn:condition:held{condition="not_saved"} or on (cluster)
          last_over_time(yarn:scheduler:allocates_nothing[10m]) and on (cluster) last_over_time(yarn:scheduler:stall[1d]) == 1
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The ResourceManager starts no new work.
          description: '{{ if $labels.condition }}{{ $value }} submission(s) hang in NEW_SAVING, because the ResourceManager''s state store does not answer. {{- else }}No container is allocated in any queue or partition, although requests for {{ humanize1024 $value }}B of memory wait.{{ end }}'
          runbook_url: docs/runbooks/YarnSchedulerStalled.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
  # ResourceManagers and exporters.
  - name: yarn-availability
    rules:
      - alert: YarnNoActiveResourceManager
        expr: count without (instance, pod) (yarn_up) unless on (cluster) yarn_resourcemanager_active == 1
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: No ResourceManager is active.
          description: No exporter sees an active ResourceManager ({{ $value }} reporting). Either nothing can be submitted or scheduled, or the active one's exporter is down.
          runbook_url: docs/runbooks/YarnNoActiveResourceManager.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
      # Start times tell them apart. Two sidecars may both call theirs localhost:8088, and two exporters may watch the same one.
      - alert: YarnMultipleActiveResourceManagers
        expr: |
          group without (instance, pod) (yarn_up) * on (cluster) group_left () count by (cluster) (
            count_values by (cluster) ("started", yarn_resourcemanager_start_time_seconds and yarn_resourcemanager_active == 1)
          ) > 1
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: More than one ResourceManager is active.
          description: '{{ $value }} ResourceManagers are active at once, and may each hand out the same resources.'
          runbook_url: docs/runbooks/YarnMultipleActiveResourceManagers.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
      - alert: YarnResourceManagerDown
        expr: yarn_resourcemanager_up == 0 or changes(yarn_resourcemanager_start_time_seconds[1h]) >= 3
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A ResourceManager does not answer, or does not stay up.
          description: The exporter {{ $labels.instance }} gets no steady answer from the ResourceManager at {{ $labels.address }}.
          runbook_url: docs/runbooks/YarnResourceManagerDown.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
      - record: cluster:yarn_resourcemanager_start_time_seconds:active
        expr: max without (instance, pod, address) (yarn_resourcemanager_start_time_seconds and yarn_resourcemanager_active == 1)
      # A rolling restart changes the active one's start time twice.
      - alert: YarnResourceManagerRestarting
        expr: |
          changes(cluster:yarn_resourcemanager_start_time_seconds:active[1h]) >= 3 # threshold of YarnResourceManagerRestarting
          or changes(cluster:yarn_resourcemanager_start_time_seconds:active[3h]) >= 5
          and changes(cluster:yarn_resourcemanager_start_time_seconds:active[1h]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The ResourceManager keeps restarting.
          description: The active ResourceManager has restarted or failed over {{ $value }} times in a short while.
          runbook_url: docs/runbooks/YarnResourceManagerRestarting.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
      # A full heap alone is usual just before a collection.
      - alert: YarnResourceManagerHeapExhausted
        expr: |
          max without (instance, pod) (
            rate(yarn_resourcemanager_gc_seconds_total[5m]) > 0.15 # threshold of YarnResourceManagerHeapExhausted
            and avg_over_time(yarn_resourcemanager_heap_used_bytes[5m]) > 0.85 * last_over_time(yarn_resourcemanager_heap_max_bytes[5m])
          )
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The ResourceManager is running out of heap.
          description: The ResourceManager's heap is nearly full, and it spends {{ humanizePercentage $value }} of its time collecting garbage.
          runbook_url: docs/runbooks/YarnResourceManagerHeapExhausted.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
      - alert: YarnResourceManagerEventBacklog
        expr: |
          max without (instance, pod) (yarn_resourcemanager_event_queue_size) > 10000 # threshold of YarnResourceManagerEventBacklog
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The ResourceManager is behind with its events.
          description: '{{ humanize $value }} events wait in the {{ $labels.dispatcher }} dispatcher.'
          runbook_url: docs/runbooks/YarnResourceManagerEventBacklog.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
      # A sidecar that dies with its host cannot report the ResourceManager's death. A removed cluster is missed for an hour.
      - alert: YarnExporterAbsent
        expr: |
          group without (instance, pod) (present_over_time(up{job="yarn"}[1h])) unless on (cluster) up{job="yarn"} == 1
          or absent_over_time(up{job="yarn"}[1h])
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No exporter reports on the cluster.
          description: No exporter of this cluster can be scraped, so no other YARN alert can fire.
          runbook_url: docs/runbooks/YarnExporterAbsent.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
      - alert: YarnExporterDown
        expr: up{job="yarn"} == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: An exporter does not answer.
          description: '{{ $labels.instance }} cannot be scraped.'
          runbook_url: docs/runbooks/YarnExporterDown.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
      # A node must have failed half an hour ago too, since one that dies fails until Hadoop lists it as lost.
      - alert: YarnExporterDegraded
        expr: |
          yarn_exporter_problem_info
          or label_replace(sum without (reason) (increase(yarn_accounting_missed_applications_total{reason=~"evicted|hidden"}[1h])) > 0, "problem", "applications_missed", "", "")
          or label_replace(count without (node, state) (
            yarn_gpu_node_info{state=~"failing|given_up"} and ignoring (state) yarn_gpu_node_info{state=~"failing|given_up"} offset 30m
          ), "problem", "gpu_readings", "", "")
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: An exporter cannot do all of its work.
          description: '{{ $labels.instance }} {{ if eq $labels.problem "collector" }}fails in its {{ $labels.collector }} collector, so alerts on those series cannot fire {{- else if eq $labels.problem "ledger" }}does not keep its ledger, so reports will lack usage {{- else if eq $labels.problem "policy_file" }}goes on with the last good policy file, and would not start again with this one {{- else if eq $labels.problem "applications_hidden" }}may not view some applications, so their usage is not counted {{- else if eq $labels.problem "applications_missed" }}could not count about {{ printf "%.0f" $value }} application(s) of the last hour in full {{- else }}gets no GPU readings from {{ $value }} node(s) of partition {{ $labels.partition }}{{ end }}.'
          runbook_url: docs/runbooks/YarnExporterDegraded.md
          dashboard_url: http://localhost:3000/d/yarn-health?var-cluster={{ urlquery $labels.cluster }}
