name: yarn-partitions
interval: 1m
note: |
  A partition that has shrunk in any way is a page, once work suffers for it. Each record asks one more question:
  how much is gone (ratio), was it an accident (suspect), does work wait for it (hurting), and is it over (outage)?
rules:
  - record: yarn:partition_size:held
    expr: max without (instance, pod) (last_over_time(yarn_partition_capacity_resources[10m]))

  - record: yarn:partition_gone:ratio
    note: Without a resource label, nodes have failed. With one, the partition has shrunk, perhaps on purpose.
    expr: |
      (
        sum without (condition) (yarn:nodes_missing:ratio{condition!~"nodes_often_.+"})
        or group without (condition) (yarn:condition:held{condition="empty"} and yarn:condition:held{condition="empty"} offset 15m)
        or 1 - yarn:partition_size:held / max_over_time(yarn:partition_size:held[3d])
        unless on (cluster, partition) last_over_time(yarn_partition_expected_nodes[10m])
      ) > 0.3 # threshold of YarnPartitionNodesDown

  - record: yarn:shortage:unanswered
    note: An autoscaler would have acted. The backlog has grown for 15 minutes, or is as long as 40 minutes ago or more, with no node added.
    expr: |
      min_over_time(yarn:condition:held{condition="short"}[5m]) > max_over_time(yarn:condition:held{condition="short"}[5m] offset 15m)
      and count_over_time(yarn:condition:held{condition="short"}[16m]) >= 15
      or yarn:condition:held{condition="short"} >= max_over_time(yarn:condition:held{condition="short"}[90m] offset 40m)
      and count_over_time(yarn:condition:held{condition="short"}[90m] offset 40m) >= 15
      and ignoring (condition) changes(yarn:partition_size:held[2h]) == 0

  - record: yarn:partition_gone:suspect
    note: The nodes have failed, or left within the hour, or are needed and do not come.
    expr: |
      yarn:partition_gone:ratio{resource=""}
      or yarn:partition_gone:ratio and ignoring (condition) present_over_time(yarn:shortage:unanswered[30m])
      or yarn:partition_gone:ratio and 1 - yarn:partition_size:held / max_over_time(yarn:partition_size:held[1h]) > 0.3 # threshold of YarnPartitionNodesDown

  - record: yarn:partition_gone:hurting
    note: A partition that is larger than at any time in the last 15 minutes is on its way back.
    expr: |
      group without (condition, resource) (
        yarn:condition:held{condition=~"short|capped"} and on (cluster, partition) yarn:partition_gone:suspect{resource=""}
        or yarn:condition:held{condition="short"} and ignoring (condition) yarn:partition_gone:suspect
      ) unless on (cluster, partition) yarn:partition_size:held > max_over_time(yarn:partition_size:held[10m] offset 5m)

  - record: yarn:partition_size:regrown
    note: It has grown by a third, and is large enough for its work. One that scales may not see its old peak again for days.
    expr: |
      yarn:partition_size:held >= max_over_time(yarn:partition_size:held[2h]) > min_over_time(yarn:partition_size:held[2h]) * 4 / 3
      unless on (cluster, partition) yarn:condition:held{condition="short"}

  - record: yarn:partition_gone:outage
    note: |
      1 when work has suffered, and 0 when the nodes are back. In between there is no sample, so the last one stands.
      Nodes that were unhealthy are back once they have stayed well for 45 minutes.
    expr: |
      yarn:partition_gone:hurting and count_over_time(yarn:partition_gone:hurting[15m]) >= 14
      or 0 * group without (resource) (yarn:partition_size:held)
      unless on (cluster, partition) (yarn:partition_gone:ratio unless yarn:partition_size:regrown)
      unless on (cluster, partition) max_over_time(yarn:nodes_missing:ratio{condition="nodes_unhealthy"}[45m]) > 0.3 # threshold of YarnPartitionNodesDown

  - alert: YarnPartitionNodesDown
    fires: A partition has lost over 30% of a resource, in whatever way, and work has waited for it. Stays until the nodes are back
    expr: |
      clamp_max(max without (resource) (last_over_time(yarn:partition_gone:ratio[1h])), 1)
      and (yarn:partition_gone:hurting or last_over_time(yarn:partition_gone:outage[7d]) == 1)
    threshold: The share of the partition
    for: 15m
    severity: critical
    about: partition
    summary: A partition has lost much of its capacity, and work waits for it.
    description: >-
      Partition {{ $labels.partition }} has lost {{ humanizePercentage $value }} of its capacity.
      {{- range printf "yarn:nodes_missing:ratio{cluster=%q, partition=%q, condition!~'nodes_often_.+'}" $labels.cluster $labels.partition | query | sortByLabel "condition" }}
      {{ value . | humanizePercentage }} of its nodes are {{ label "condition" . | reReplaceAll "nodes_" "" | reReplaceAll "below_expected" "missing from its expected size" }}.
      {{- else }}{{ if printf "last_over_time(yarn:nodes_missing:ratio{cluster=%q, partition=%q, condition='nodes_unhealthy'}[45m])" $labels.cluster $labels.partition | query }} Its nodes were unhealthy, and may turn so again.
      {{- else }}{{ with printf "yarn_nodes{cluster=%q, partition=%q, state='lost'} > 0" $labels.cluster $labels.partition | query }} Hadoop lists {{ first . | value }} lost node(s).
      {{- else }} Its nodes were shut down, decommissioned or are no longer listed.{{ end }}{{ end }}{{ end }}
