# GPUs that are held and not at work, or cannot be read. These rules need the gpu-usage collector.
# A number that is yours to tune has a "threshold" comment beside it.
groups:
  # The alert counts each of these samples as one minute. Do not change the interval.
  - name: yarn-gpu-usage
    interval: 1m
    rules:
      # Each of these three has a sample only while its subject is idle.
      - record: gpu:yarn_gpu_assignment_info:idle
        expr: |
          group by (cluster, node, uuid, application, queue) (yarn_gpu_assignment_info)
          * on (cluster, node) group_left (partition)
            topk by (cluster, node) (1, group by (cluster, node, partition) (yarn_gpu_node_info))
          and on (cluster, node, uuid)
            max by (cluster, node, uuid) (yarn_gpu_utilization_ratio) < 0.05 # threshold: a GPU below this is idle
      # Hadoop 3.5.0 seldom gives an assignment, and these two stand in.
      - record: application_partition:yarn_application_measured_resources:idle
        expr: |
          max by (cluster, application, queue, partition) (yarn_application_measured_resources)
          and max by (cluster, application, queue, partition) (
            yarn_application_utilized_resources / yarn_application_measured_resources
          ) < 0.05 # threshold: GPUs below this on average are idle
      - record: queue_partition:yarn_queue_measured_resources:idle
        expr: |
          max by (cluster, queue, partition) (yarn_queue_measured_resources{leaf="true"})
          and max by (cluster, queue, partition) (
            yarn_queue_utilized_resources / yarn_queue_measured_resources
          ) < 0.05 # threshold: GPUs below this on average are idle

      # Counting minutes, in place of a long "for", lets the hour outlast a failover or a moment of work.
      - record: application_partition:yarn_application_gpus:idle1h
        expr: |
          count by (cluster, application, queue, partition) (
            last_over_time(gpu:yarn_gpu_assignment_info:idle[3m])
            and count_over_time(gpu:yarn_gpu_assignment_info:idle[1h]) >= 55 # threshold: idle minutes in the hour
          )
          or last_over_time(application_partition:yarn_application_measured_resources:idle[3m])
            and count_over_time(application_partition:yarn_application_measured_resources:idle[1h]) >= 55 # threshold: the same

      - alert: YarnGPUsHeldButIdle
        expr: |
          (
            sum by (cluster, queue, partition) (application_partition:yarn_application_gpus:idle1h)
            or max by (cluster, queue, partition) (
              last_over_time(queue_partition:yarn_queue_measured_resources:idle[3m])
              and count_over_time(queue_partition:yarn_queue_measured_resources:idle[1h]) >= 55 # threshold: the same
            )
          ) >= 1 # threshold: idle GPUs in the queue
        for: 5m
        labels:
          severity: warning
          team: &team >-
            {{ with printf "yarn_queue_policy_info{cluster=%q, queue=%q}" $labels.cluster $labels.queue | printf "%[1]s or on () last_over_time(%[1]s[1h])" | query -}}
            {{ sortByLabel "team" . | first | label "team" }}{{ end }}
        annotations:
          summary: A queue has held GPUs for an hour without using them.
          description: >-
            {{ $labels.queue }} holds {{ $value }} GPU(s) on partition {{ $labels.partition }} that have been idle for an hour.
            {{ with printf "application_partition:yarn_application_gpus:idle1h{cluster=%q, queue=%q, partition=%q, application!=''}" $labels.cluster $labels.queue $labels.partition | printf "topk(1, %s)" | query -}}
            The most, {{ first . | value }}, are held by {{ first . | label "application" }}.
            {{- else }}No one application is named.{{ end }}
            {{ with printf "yarn_queue_pending_resources{cluster=%q, partition=%q, queue='root', resource='yarn.io/gpu'}" $labels.cluster $labels.partition | printf "max(%s) > 0" | query -}}
            Requests for {{ first . | value }} GPU(s) wait there.
            {{- else }}No request for GPUs waits there.{{ end }}
          runbook_url: docs/runbooks/YarnGPUsHeldButIdle.md
          status_url: &queue-page >-
            http://localhost:9459/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}
          dashboard_url: &queue-dashboard >-
            http://localhost:3000/d/yarn-queue?var-cluster={{ urlquery $labels.cluster }}&var-queue={{ urlquery $labels.queue }}
            {{- with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}

      # The same node must have failed half an hour ago: one that dies fails until Hadoop lists it as lost.
      - alert: YarnGPUReadingsFailing
        expr: |
          count by (cluster, partition) (
            group by (cluster, node, partition) (yarn_gpu_node_info{state=~"failing|given_up"})
            and on (cluster, node) yarn_gpu_node_info{state=~"failing|given_up"} offset 30m
          )
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: NodeManagers give no readings of their GPUs.
          description: '{{ $value }} node(s) of partition {{ $labels.partition }} fail to report on their GPUs, or have given up, so idle GPUs there go unseen.'
          runbook_url: docs/runbooks/YarnGPUReadingsFailing.md
          dashboard_url: http://localhost:3000/d/yarn-gpus?var-cluster={{ urlquery $labels.cluster }}&var-partition={{ urlquery $labels.partition }}
