name: yarn-waiting
interval: 1m
note: |
  The exporter judges each snapshot, and gives what is amiss as yarn_condition. These rules add the time.
  Several count samples as minutes, so keep the groups' intervals.
rules:
  - record: yarn:condition:held
    note: A condition outlasts one scrape that misses it, and the first ten minutes of a failover or of a source that fails.
    expr: |
      max without (instance, pod) (
        yarn_condition or last_over_time(yarn_condition[90s])
        or last_over_time(yarn_condition[10m]) and on (cluster) max_over_time(yarn_conditions_complete[10m]) == 1
        unless on (cluster) yarn_conditions_complete == 1
      )

  - alert: YarnQueueRequestCanNeverStart
    fires: A request lacks its label, fits no node that it may use, or is larger than the whole maximum
    note: Where the nodes are missing, an autoscaler gets 15 minutes more to start them.
    expr: |
      group without (condition) (
        yarn:condition:held{condition="never_starts", class!="critical"}
        or yarn:condition:held{condition="no_nodes", class!="critical"} and yarn:condition:held{condition="no_nodes"} offset 15m
      )
    for: 15m
    severity: warning
    about: wait
    summary: An application asks for what it can never get.
    description: A request in {{ $labels.queue }} cannot be met on partition {{ $labels.partition }}{{ with $labels.resource }}, for lack of {{ . }}{{ end }}.

  - alert: YarnQueueDemandCanNeverStart
    fires: A queue waits where the configuration gives it a limit of 0
    expr: yarn:condition:held{condition="zero_limit"}
    for: 15m
    severity: critical
    about: wait
    summary: A queue's configuration lets none of its demand start.
    description: '{{ $labels.queue }} waits on partition {{ $labels.partition }}, where its limit{{ with $labels.resource }} of {{ . }}{{ end }} is 0.'

  - alert: YarnQueueStarved
    fires: A queue waits well below its guarantee, at no limit of its own
    expr: yarn:condition:held{condition="starved", class!="critical"}
    for: 30m
    severity: warning
    about: wait
    summary: A queue waits although it is below its guarantee.
    description: '{{ $labels.queue }} holds {{ humanizePercentage $value }} of its guarantee on partition {{ $labels.partition }}, and waits for more.'

  - alert: YarnGPUsIdleWhileRequestsWait
    fires: Many of a partition's GPUs are free while a queue waits for some
    expr: yarn:condition:held{condition="free_gpus"}
    for: 30m
    severity: warning
    about: wait
    summary: GPUs are idle while requests for GPUs wait.
    description: '{{ $value }} GPU(s) are idle on partition {{ $labels.partition }} while {{ $labels.queue }} waits for some.'

  - record: yarn:backlog:min10m
    note: Small jobs that pass a stuck one do not move this floor.
    expr: min_over_time(yarn:condition:held{condition="backlog"}[10m])

  - record: yarn:allocations:rate5m
    note: The containers that a waiting queue is given. Hadoop counts them for all partitions together.
    expr: |
      group without (condition, resource) (yarn:condition:held{condition=~"backlog|queued"})
      * on (cluster, queue) group_left ()
      max by (cluster, queue) (rate(yarn_queue_container_allocations_total{leaf="true"}[5m]))

  - record: yarn:backlog:turning_over
    note: In two hours the queue was given as many containers as now wait. A backlog of GPUs must have dipped too.
    expr: |
      yarn:condition:held{condition="served"}
      <= on (cluster, queue) group_left () max by (cluster, queue) (60 * sum_over_time(yarn:allocations:rate5m[2h]) > 0)
      unless ignoring (condition) resets(yarn:condition:held{condition="backlog", resource!="memory"}[2h]) == 0

  - record: yarn:queued:draining
    note: A limit that only paces a batch lets the line of applications shrink.
    expr: |
      min_over_time(yarn:condition:held{condition="queued"}[15m])
      < min_over_time(yarn:condition:held{condition="queued"}[15m] offset 30m)

  - record: yarn:condition:lasting
    condition: backlog
    note: Each rule of this name gives one condition, where time has shown it to be trouble.
    expr: |
      yarn:condition:held{condition="backlog"}
      and count_over_time(yarn:condition:held{condition="backlog"}[2h]) > 110
      and resets(yarn:backlog:min10m[110m]) == 0
      unless ignoring (condition) yarn:backlog:turning_over

  - record: yarn:condition:lasting
    condition: not_started
    note: An application behind a backlog that drains is waiting its turn.
    expr: |
      yarn:condition:held{condition="not_started"}
      unless on (cluster, queue) yarn:queued:draining
      unless on (cluster, queue, partition) yarn:backlog:min10m{resource="memory"} < yarn:backlog:min10m offset 100m

  - record: yarn:condition:lasting
    note: On a busy cluster, a limit and a full partition take turns as the reason.
    expr: |
      (
        yarn:condition:held{condition=~"master_limit|application_limit|user_limit"}
        or count_over_time(yarn:condition:held{condition=~"master_limit|application_limit|user_limit"}[40m]) > 10
        and on (cluster, queue, partition) yarn:condition:held{condition="backlog"}
      ) unless on (cluster, queue) yarn:queued:draining

  - record: yarn:condition:lasting
    condition: reservation
    expr: |
      yarn:condition:held{condition="reservation"}
      and count_over_time(yarn:condition:held{condition="reservation"}[55m]) > 50
      unless on (cluster, queue, partition) max_over_time(yarn:allocations:rate5m[45m]) > 0

  - record: yarn:queue_stuck:info
    note: A wait that has a more exact alert needs no second one.
    expr: |
      group without (condition, resource) (
        yarn:condition:lasting{condition=~"master_limit|application_limit|user_limit|reservation", class!="critical"}
        or yarn:condition:lasting{condition=~"backlog|not_started", class!="critical"}
        unless on (cluster, queue, partition) yarn:condition:held{condition=~"starved|never_starts|no_nodes|zero_limit|free_gpus"}
      )

  - alert: YarnQueueMakesNoProgress
    fires: A limit, a reservation or anything else has long kept work waiting, and the backlog does not shrink
    note: It stays until the backlog has halved, or has moved for two hours, so that a dip does not start it again.
    expr: |
      yarn:queue_stuck:info
      or count_over_time(yarn:queue_stuck:info[2h]) > 10 and ignoring (condition, resource) (
        max_over_time(yarn:condition:held{condition="backlog"}[20m]) > max_over_time(yarn:condition:held{condition="backlog"}[2h]) / 2
        and yarn:condition:held{condition="backlog"}
      )
    for: 10m
    severity: warning
    about: wait
    summary: Work has waited for long, and nothing says that it will start.
    description: >-
      Work in {{ $labels.queue }} is stuck on partition {{ $labels.partition }}. Conditions:
      {{- range printf "group by (condition) (last_over_time(yarn:condition:lasting{cluster=%q, queue=%q, partition=%q}[2h]))" $labels.cluster $labels.queue $labels.partition | query | sortByLabel "condition" }} {{ label "condition" . }}{{ end }}.

  - record: yarn:condition:lasting
    condition: late
    note: Minutes are counted, so that several short misses add up.
    expr: |
      max_over_time(yarn:condition:held{condition="late"}[10m])
      and count_over_time(yarn:condition:held{condition="late"}[1h]) >= 5

  - record: yarn:condition:lasting
    condition: late_on_average
    note: The mean is for waits that end between two scrapes.
    expr: |
      round(max by (cluster, queue) (
        increase(yarn_queue_application_wait_seconds_sum{leaf="true"}[30m])
        / (increase(yarn_queue_application_wait_seconds_count{leaf="true"}[30m]) >= 5)
      )) > on (cluster, queue) group_right ()
      max without (instance, pod, threshold) (last_over_time(yarn_queue_alert_threshold{threshold="wait_objective"}[10m]))

  - alert: YarnQueueWaitObjectiveMissed
    fires: Applications wait longer than the queue's objective
    expr: max without (condition) (yarn:condition:lasting{condition=~"late|late_on_average", class!="critical"})
    for: 1m
    severity: warning
    about: queue
    summary: Applications wait longer than the queue's objective.
    description: &late >-
      Applications in {{ $labels.queue }} have waited {{ humanizeDuration $value }}
      {{- with printf "yarn_queue_wait_objective_seconds{cluster=%q, queue=%q}" $labels.cluster $labels.queue | query }},
      against an objective of {{ first . | value | humanizeDuration }}{{ end }}.

  - alert: YarnCriticalQueueLate
    fires: Applications of a critical queue wait longer than its objective
    expr: max without (condition) (yarn:condition:lasting{condition=~"late|late_on_average", class="critical"})
    for: 1m
    severity: critical
    about: queue
    summary: Applications of a critical queue wait longer than its objective.
    description: *late
