name: yarn-lost-nodes
interval: 1m
note: |
  These give one number, yarn:nodes_lost:count: the nodes that were lost within a week, and not replaced.
  Hadoop's own count will not do. It keeps a node that was replaced, and starts at 0 in each epoch, which a restart or a failover begins.
  A partition with expected_nodes in the policy file needs none of this.
rules:
  - record: yarn:nodes:tally
    expr: max without (instance, pod) (yarn_partition_node_tally)

  - record: yarn:nodes:settled
    note: The nodes that have stayed for a day. An autoscaler's come and go, and Hadoop may list them as lost when they are terminated.
    expr: floor(quantile_over_time(0.02, yarn:nodes:tally{tally="not_lost"}[1d]))

  - record: yarn:nodes_lost:in_epoch
    note: The least that the three tallies agree on. Nodes that had not settled are missed only while work waits for room.
    expr: |
      min without (tally) (
        clamp_min(max_over_time(yarn:nodes:settled[7d]) - yarn:nodes:tally, 0)
        unless on (cluster, partition) count_over_time(yarn:condition:held{condition="short"}[20m]) >= 15
        or max_over_time(yarn:nodes:tally{tally!="lost"}[7d]) - yarn:nodes:tally
        or yarn:nodes:tally - min_over_time(yarn:nodes:tally{tally="lost"}[7d])
      )

  - record: yarn:nodes_wanted:in_epoch
    expr: yarn:nodes_lost:in_epoch + ignoring (tally) yarn:nodes:tally{tally="in_service"}

  - record: yarn:nodes_lost:after_epoch
    note: A ResourceManager that takes over knows of no lost node, so it is compared with what each earlier one should have had.
    expr: |
      (last_over_time(yarn:nodes_wanted:in_epoch[7d]) unless yarn:nodes_wanted:in_epoch)
      - on (cluster, partition) group_left () max by (cluster, partition) (yarn:nodes:tally{tally="in_service"})

  - record: yarn:nodes_lost:count
    note: A loss that was once made good stays so.
    expr: |
      sum without (epoch) (
        yarn:nodes_lost:in_epoch
        or clamp_min(min_over_time(yarn:nodes_lost:after_epoch[7d]), 0) and yarn:nodes_lost:after_epoch
      )
