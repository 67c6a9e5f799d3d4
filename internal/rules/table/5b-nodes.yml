name: yarn-nodes
interval: 1m
note: Nodes that fail are a ticket. Each rule named yarn:nodes_missing:ratio gives the share of a partition's nodes for one cause.
rules:
  - record: partition_state:yarn_nodes:max
    expr: max without (instance, pod) (yarn_nodes)

  - record: yarn:nodes_in_service:held
    expr: sum without (state) (last_over_time(partition_state:yarn_nodes:max{state=~"running|unhealthy"}[10m]))

  - record: yarn:node_unhealthy:info
    expr: group without (instance, pod) (yarn_node_unhealthy_info)

  - record: yarn:nodes_missing:ratio
    condition: nodes_lost
    expr: |
      (last_over_time(yarn:nodes_lost:count[10m]) > 0)
      / (last_over_time(yarn:nodes_lost:count[10m]) + yarn:nodes_in_service:held)

  - record: yarn:nodes_missing:ratio
    expr: yarn:condition:held{condition=~"nodes_unhealthy|nodes_below_expected"}

  - record: yarn:nodes_missing:ratio
    condition: nodes_often_unhealthy
    note: Each node's minutes and relapses are counted, which tells disks that flap from a round of maintenance.
    expr: |
      count without (node) (
        present_over_time(yarn:node_unhealthy:info[15m]) and (
          count_over_time(yarn:node_unhealthy:info[2h]) > 15
          or count_over_time((yarn:node_unhealthy:info unless yarn:node_unhealthy:info offset 1m)[2h:1m]) >= 3
        )
      ) / (yarn:nodes_in_service:held > 0)

  - record: yarn:nodes_missing:ratio
    condition: nodes_often_lost
    note: |
      Nodes were lost over an hour ago, came back, and are lost again.
      That has cost 15 minutes for each node of the partition, which is more than a round of reboots does.
    expr: |
      (yarn:nodes_lost:count > 0) / (yarn:nodes_lost:count + yarn:nodes_in_service:held)
      and max_over_time(yarn:nodes_lost:count[1h] offset 1h) > 0 and min_over_time(yarn:nodes_lost:count[1h]) == 0
      and on (cluster, partition) resets(yarn:nodes:tally{tally="lost"}[2h]) > 0
      and sum_over_time(yarn:nodes_lost:count[2h]) > 15 * (yarn:nodes_lost:count + yarn:nodes_in_service:held)

  - alert: YarnNodesMissing
    fires: 5% of a partition's nodes are unhealthy or keep failing, or have been lost or missing for 30 minutes
    note: Nodes that often fail must stay well for an hour, so that a relapse raises no second ticket.
    expr: |
      max without (condition) (
        yarn:nodes_missing:ratio{condition="nodes_unhealthy"}
        or max_over_time(yarn:nodes_missing:ratio{condition=~"nodes_often_.+"}[45m])
        or yarn:nodes_missing:ratio and yarn:nodes_missing:ratio offset 15m
      ) >= 0.05 # threshold of YarnNodesMissing
    threshold: The share of the nodes
    for: 15m
    severity: warning
    about: partition
    summary: Nodes are unhealthy or lost.
    description: >-
      Partition {{ $labels.partition }} lacks nodes.
      {{- range printf "yarn:nodes_missing:ratio{cluster=%q, partition=%q}" $labels.cluster $labels.partition | query | sortByLabel "condition" }}
      {{ value . | humanizePercentage }} are {{ label "condition" . | reReplaceAll "nodes_" "" | reReplaceAll "below_expected" "missing from its expected size" | reReplaceAll "_" " " }}.
      {{- else }} Some have failed again and again, and may do so once more.{{ end }}
