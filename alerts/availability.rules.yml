# ResourceManagers, exporters and nodes. A number that is yours to tune has a "threshold" comment beside it.
groups:
  - name: yarn-availability
    rules:
      - alert: YarnNoActiveResourceManager
        expr: |
          count by (cluster) (yarn_up)
          unless on (cluster) (yarn_resourcemanager_active == 1)
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: No ResourceManager is active.
          description: No exporter sees an active ResourceManager ({{ $value }} reporting). Either nothing can be submitted or scheduled, or the active one's exporter is down.
          runbook_url: docs/runbooks/YarnNoActiveResourceManager.md

      # Start times tell ResourceManagers apart. Labels cannot: two sidecars may both call theirs localhost:8088,
      # and two exporters may watch the same one.
      - alert: YarnMultipleActiveResourceManagers
        expr: |
          count by (cluster) (
            count_values by (cluster) ("started", yarn_resourcemanager_start_time_seconds and yarn_resourcemanager_active == 1)
          ) > 1
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: More than one ResourceManager is active.
          description: '{{ $value }} ResourceManagers are active at once, and may each hand out the same resources.'
          runbook_url: docs/runbooks/YarnMultipleActiveResourceManagers.md

      - alert: YarnResourceManagerDown
        expr: |
          max by (cluster, instance, address) (yarn_resourcemanager_up) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A ResourceManager does not answer.
          description: The exporter {{ $labels.instance }} gets no answer from the ResourceManager at {{ $labels.address }}.
          runbook_url: docs/runbooks/YarnResourceManagerDown.md

      - alert: YarnResourceManagerEventBacklog
        expr: |
          max by (cluster, dispatcher) (yarn_resourcemanager_event_queue_size) > 10000 # threshold: events
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The ResourceManager is behind with its events.
          description: '{{ humanize $value }} events wait in the {{ $labels.dispatcher }} dispatcher.'
          runbook_url: docs/runbooks/YarnResourceManagerEventBacklog.md

      # Critical, because a sidecar that dies with its host cannot report the ResourceManager's death.
      - alert: YarnExporterAbsent
        expr: |
          (
            group by (cluster) (present_over_time(up{job="yarn"}[1h])) # threshold: how long a removed cluster is missed
            unless on (cluster) (up{job="yarn"} == 1)
          )
          or absent_over_time(up{job="yarn"}[1h])
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No exporter reports on the cluster.
          description: Prometheus reaches no exporter of this cluster, so no other YARN alert can fire.
          runbook_url: docs/runbooks/YarnExporterAbsent.md

      - alert: YarnExporterDown
        expr: |
          max by (cluster, instance) (up{job="yarn"}) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: An exporter does not answer.
          description: Prometheus cannot scrape {{ $labels.instance }}.
          runbook_url: docs/runbooks/YarnExporterDown.md

      - alert: YarnCollectorFailing
        expr: |
          max by (cluster, instance, collector) (yarn_scrape_collector_success) == 0
          and on (cluster, instance) (yarn_resourcemanager_active == 1)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Part of the exporter's series are missing.
          description: The {{ $labels.collector }} collector of {{ $labels.instance }} fails, so alerts on its series cannot fire.
          runbook_url: docs/runbooks/YarnCollectorFailing.md

  - name: yarn-nodes
    rules:
      - record: partition_state:yarn_nodes:max
        expr: max by (cluster, partition, state) (yarn_nodes)
      # Nodes that were shut down or decommissioned left on purpose, and are no part of any share.
      - record: partition_state:yarn_nodes:ratio
        expr: |
          partition_state:yarn_nodes:max{state=~"running|unhealthy|lost"}
          / on (cluster, partition) group_left ()
          (sum by (cluster, partition) (partition_state:yarn_nodes:max{state=~"running|unhealthy|lost"}) > 0)

      # Hadoop lists a lost node long after it has been replaced, so the running nodes must have become fewer too.
      - alert: YarnPartitionNodesDown
        expr: |
          sum by (cluster, partition) (partition_state:yarn_nodes:ratio{state!="running"}) >= 0.3 # threshold: share of nodes
          and on (cluster, partition) (
            partition_state:yarn_nodes:max{state="running"}
            <= 0.7 * max_over_time(partition_state:yarn_nodes:max{state="running"}[1d]) # threshold: 1 - the share above
          )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A partition has lost many of its nodes.
          description: '{{ humanizePercentage $value }} of the nodes of partition {{ $labels.partition }} are lost or unhealthy.'
          runbook_url: docs/runbooks/YarnPartitionNodesDown.md

      - alert: YarnNodesUnhealthy
        expr: |
          max by (cluster, partition) (partition_state:yarn_nodes:ratio{state="unhealthy"}) >= 0.05 # threshold: share of nodes
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Nodes are unhealthy.
          description: '{{ humanizePercentage $value }} of the nodes of partition {{ $labels.partition }} are unhealthy and take no containers.'
          runbook_url: docs/runbooks/YarnNodesUnhealthy.md

      - alert: YarnNodesLost
        expr: |
          max by (cluster, partition) (partition_state:yarn_nodes:ratio{state="lost"}) >= 0.05 # threshold: share of nodes
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Nodes are lost.
          description: '{{ humanizePercentage $value }} of the nodes of partition {{ $labels.partition }} no longer send heartbeats.'
          runbook_url: docs/runbooks/YarnNodesLost.md
