name: yarn-availability
note: ResourceManagers and exporters.
rules:
  - alert: YarnNoActiveResourceManager
    fires: Exporters answer, and none sees an active ResourceManager (RM)
    expr: count without (instance, pod) (yarn_up) unless on (cluster) yarn_resourcemanager_active == 1
    for: 3m
    severity: critical
    about: health
    summary: No ResourceManager is active.
    description: No exporter sees an active ResourceManager ({{ $value }} reporting). Either nothing can be submitted or scheduled, or the active one's exporter is down.

  - alert: YarnMultipleActiveResourceManagers
    fires: Two RMs are active
    note: Start times tell them apart. Two sidecars may both call theirs localhost:8088, and two exporters may watch the same one.
    expr: |
      group without (instance, pod) (yarn_up) * on (cluster) group_left () count by (cluster) (
        count_values by (cluster) ("started", yarn_resourcemanager_start_time_seconds and yarn_resourcemanager_active == 1)
      ) > 1
    for: 3m
    severity: critical
    about: health
    summary: More than one ResourceManager is active.
    description: '{{ $value }} ResourceManagers are active at once, and may each hand out the same resources.'

  - alert: YarnResourceManagerDown
    fires: An RM does not answer, or has started three times in an hour
    expr: yarn_resourcemanager_up == 0 or changes(yarn_resourcemanager_start_time_seconds[1h]) >= 3
    for: 10m
    severity: warning
    about: health
    summary: A ResourceManager does not answer, or does not stay up.
    description: The exporter {{ $labels.instance }} gets no steady answer from the ResourceManager at {{ $labels.address }}.

  - record: cluster:yarn_resourcemanager_start_time_seconds:active
    expr: max without (instance, pod, address) (yarn_resourcemanager_start_time_seconds and yarn_resourcemanager_active == 1)

  - alert: YarnResourceManagerRestarting
    fires: The active RM has restarted or failed over three times in an hour, or five times in three hours
    note: A rolling restart changes the active one's start time twice.
    expr: |
      changes(cluster:yarn_resourcemanager_start_time_seconds:active[1h]) >= 3 # threshold of YarnResourceManagerRestarting
      or changes(cluster:yarn_resourcemanager_start_time_seconds:active[3h]) >= 5
      and changes(cluster:yarn_resourcemanager_start_time_seconds:active[1h]) > 0
    threshold: The restarts in an hour
    for: 1m
    severity: critical
    about: health
    summary: The ResourceManager keeps restarting.
    description: The active ResourceManager has restarted or failed over {{ $value }} times in a short while.

  - alert: YarnResourceManagerHeapExhausted
    fires: The RM's heap is 85% full, and collecting garbage takes 15% of its time
    note: A full heap alone is usual just before a collection.
    expr: |
      max without (instance, pod) (
        rate(yarn_resourcemanager_gc_seconds_total[5m]) > 0.15 # threshold of YarnResourceManagerHeapExhausted
        and avg_over_time(yarn_resourcemanager_heap_used_bytes[5m]) > 0.85 * last_over_time(yarn_resourcemanager_heap_max_bytes[5m])
      )
    threshold: The share of the time spent collecting
    for: 10m
    severity: critical
    about: health
    summary: The ResourceManager is running out of heap.
    description: The ResourceManager's heap is nearly full, and it spends {{ humanizePercentage $value }} of its time collecting garbage.

  - alert: YarnResourceManagerEventBacklog
    fires: 10,000 events wait in a dispatcher
    expr: |
      max without (instance, pod) (yarn_resourcemanager_event_queue_size) > 10000 # threshold of YarnResourceManagerEventBacklog
    threshold: The events
    for: 10m
    severity: warning
    about: health
    summary: The ResourceManager is behind with its events.
    description: '{{ humanize $value }} events wait in the {{ $labels.dispatcher }} dispatcher.'

  - alert: YarnExporterAbsent
    fires: No exporter of a cluster answers, or the job has no target
    note: A sidecar that dies with its host cannot report the ResourceManager's death. A removed cluster is missed for an hour.
    expr: |
      group without (instance, pod) (present_over_time(up{job="yarn"}[1h])) unless on (cluster) up{job="yarn"} == 1
      or absent_over_time(up{job="yarn"}[1h])
    for: 5m
    severity: critical
    about: health
    summary: No exporter reports on the cluster.
    description: No exporter of this cluster can be scraped, so no other YARN alert can fire.

  - alert: YarnExporterDown
    fires: An exporter does not answer
    expr: up{job="yarn"} == 0
    for: 10m
    severity: warning
    about: health
    summary: An exporter does not answer.
    description: '{{ $labels.instance }} cannot be scraped.'

  - alert: YarnExporterDegraded
    fires: A collector, the ledger, the policy file or the GPU readings fail, or applications are hidden or go uncounted
    note: A node must have failed half an hour ago too, since one that dies fails until Hadoop lists it as lost.
    expr: |
      yarn_exporter_problem_info
      or label_replace(sum without (reason) (increase(yarn_accounting_missed_applications_total{reason=~"evicted|hidden"}[1h])) > 0, "problem", "applications_missed", "", "")
      or label_replace(count without (node, state) (
        yarn_gpu_node_info{state=~"failing|given_up"} and ignoring (state) yarn_gpu_node_info{state=~"failing|given_up"} offset 30m
      ), "problem", "gpu_readings", "", "")
    for: 15m
    severity: warning
    about: health
    summary: An exporter cannot do all of its work.
    description: >-
      {{ $labels.instance }}
      {{ if eq $labels.problem "collector" }}fails in its {{ $labels.collector }} collector, so alerts on those series cannot fire
      {{- else if eq $labels.problem "ledger" }}does not keep its ledger, so reports will lack usage
      {{- else if eq $labels.problem "policy_file" }}goes on with the last good policy file, and would not start again with this one
      {{- else if eq $labels.problem "applications_hidden" }}may not view some applications, so their usage is not counted
      {{- else if eq $labels.problem "applications_missed" }}could not count about {{ printf "%.0f" $value }} application(s) of the last hour in full
      {{- else }}gets no GPU readings from {{ $value }} node(s) of partition {{ $labels.partition }}{{ end }}.
