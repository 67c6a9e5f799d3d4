name: yarn-outages
interval: 1m
note: Trouble that a ticket would not reach anyone in time for.
rules:
  - alert: YarnCriticalQueueInTrouble
    fires: A critical queue has any trouble that would be a ticket for another, apart from lateness, GPUs and odd usage
    expr: |
      group without (condition, resource) (
        yarn:condition:lasting{class="critical", condition!~"late|late_on_average"}
        or yarn:condition:held{class="critical", condition=~"never_starts|full"}
        or yarn:condition:held{class="critical", condition=~"starved|no_nodes"} and yarn:condition:held{class="critical"} offset 15m
      ) unless on (cluster, queue) yarn:condition:held{condition="zero_limit"}
    for: 15m
    severity: critical
    about: wait
    summary: A critical queue cannot do its work.
    description: >-
      {{ $labels.queue }} is in trouble. Conditions:
      {{- range printf "group by (condition) (yarn:condition:lasting{cluster=%[1]q, queue=%[2]q} or yarn:condition:held{cluster=%[1]q, queue=%[2]q, condition=~'never_starts|full|starved|no_nodes'})" $labels.cluster $labels.queue | query | sortByLabel "condition" }} {{ label "condition" . }}{{ end }}.
      {{- with printf "topk(1, max by (cause) (increase(yarn_queue_application_failures_total{cluster=%q, queue=%q, kind!='killed'}[30m])) > 0)" $labels.cluster $labels.queue | query }}
      The commonest cause of failure is {{ first . | label "cause" }}.{{ end }}

  - record: yarn:queue_blocked:info
    expr: |
      group without (condition, partition, resource) (
        yarn:condition:held{condition="starved"} and yarn:condition:held{condition="starved"} offset 30m
        or yarn:condition:lasting{condition=~"backlog|not_started|master_limit"}
        unless on (cluster, queue, partition) yarn:condition:held{condition=~"never_starts|no_nodes|zero_limit"}
      ) unless on (cluster, queue) max_over_time(yarn:allocations:rate5m[15m]) > 0

  - alert: YarnMostQueuesBlocked
    fires: Three queues, and half of those in use, have long been waiting and get no containers
    expr: |
      count without (queue, team, class) (yarn:queue_blocked:info) >= 3
      >= on (cluster) group_left () max by (cluster) (max_over_time(yarn_queues_in_use[15m])) * 0.5 # threshold of YarnMostQueuesBlocked
    threshold: The share of the queues in use
    for: 15m
    severity: critical
    about: partition
    summary: Most queues that have work get no containers.
    description: '{{ $value }} queues have long been waiting, and get no containers.'

  - record: yarn:scheduler:allocates_nothing
    expr: |
      max without (condition) (yarn:condition:held{condition="work_waits"})
      and on (cluster) max by (cluster) (rate(yarn_queue_container_allocations_total{queue="root"}[5m])) == 0

  - record: yarn:scheduler:signs_of_stall
    note: Work that nothing explains waits beside free capacity, heartbeats go unprocessed, or events pile up.
    expr: |
      yarn:scheduler:allocates_nothing and on (cluster) (
        yarn:condition:held{condition="unexplained"}
        or max by (cluster) (rate(yarn_scheduler_node_updates_total[5m])) == 0 and on (cluster) yarn_nodes{state="running"} > 0
        or min_over_time(yarn_resourcemanager_event_queue_size{dispatcher="scheduler"}[2m]) > 10000
      )

  - record: yarn:scheduler:stall
    note: |
      The backlog of a stall soon reaches some limit, which hides the signs.
      So this is 1 when they are seen, and 0 when the stall is over. In between there is no sample, so the last one stands.
    expr: |
      sgn(yarn:scheduler:signs_of_stall) and count_over_time(yarn:scheduler:signs_of_stall[7m]) >= 3
      or 0 * group without (instance, pod) (yarn_conditions_complete == 1)
      unless on (cluster) yarn:scheduler:signs_of_stall
      unless on (cluster) (yarn:scheduler:allocates_nothing and on (cluster) yarn:condition:held{condition="room_unused"})

  - alert: YarnSchedulerStalled
    fires: Nothing is allocated, and either heartbeats have stopped or several applications cannot start although 20% of memory is free. It also fires when submissions are not saved
    expr: |
      yarn:condition:held{condition="not_saved"} or on (cluster)
      last_over_time(yarn:scheduler:allocates_nothing[10m]) and on (cluster) last_over_time(yarn:scheduler:stall[1d]) == 1
    for: 10m
    severity: critical
    about: health
    summary: The ResourceManager starts no new work.
    description: >-
      {{ if $labels.condition }}{{ $value }} submission(s) hang in NEW_SAVING, because the ResourceManager's state store does not answer.
      {{- else }}No container is allocated in any queue or partition, although requests for {{ humanize1024 $value }}B of memory wait.{{ end }}
