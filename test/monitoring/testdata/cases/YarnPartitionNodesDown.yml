- name: eight of ten are shut down under waiting work, and the page stays
  at: 150m
  quiet_at: 24m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x9 214748364800x140
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x9 68719476736x140
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: _x10 1x140
  fires:
    - labels: {partition: a100}
      says: Partition a100 has lost 80% of its capacity. Its nodes were shut down, decommissioned or are no longer listed.

- name: the GPUs go, and the rest stays
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x119 966367641600x30
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 16x119 0x30
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 0x119 4x30
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu"}: _x120 1x30
  fires:
    - labels: {partition: a100}
      says: Partition a100 has lost 100% of its capacity. Its nodes were shut down, decommissioned or are no longer listed.

- name: shrunken limits hide that it is full
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x119 214748364800x30
    yarn_partition_free_resources{partition="a100", resource="memory"}: 42949672960x150
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x119 68719476736x30
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="user_limit", limiting_resource="memory"}: _x120 1x30
  fires:
    - labels: {partition: a100}
      says: Partition a100 has lost 80% of its capacity. Its nodes were shut down, decommissioned or are no longer listed.

- name: eight of ten fail, and two queues stop at their shrunken ApplicationMaster limits
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x119 214748364800x30
    yarn_partition_free_resources{partition="a100", resource="memory"}: 107374182400x150
    yarn_nodes{partition="a100", state="running"}: 10x119 2x30
    yarn_nodes{partition="a100", state="unhealthy"}: 0x119 8x30
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x119 8589934592x30
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: _x120 1x30
    yarn_queue_wait_reason_info{queue="root.etl", partition="a100", reason="am_limit", limiting_resource="memory"}: _x120 1x30
  fires:
    - labels: {partition: a100}
      says: Partition a100 has lost 80% of its capacity. 80% of its nodes are unhealthy.

- name: they left at night, and the morning piles up
  at: 150m
  quiet_at: 125m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x9 214748364800x140
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x99 1073741824+1073741824x50
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: _x100 1x50
  fires:
    - labels: {partition: a100}
      says: Partition a100 has lost 80% of its capacity. Its nodes were shut down, decommissioned or are no longer listed.

- name: half have been unhealthy since Prometheus started
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 536870912000x9 536870912000x140
    yarn_nodes{partition="a100", state="running"}: 5x150
    yarn_nodes{partition="a100", state="unhealthy"}: 5x150
    yarn_nodes{partition="a100", state="lost"}: 0x150
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x119 68719476736x30
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: _x120 1x30
  fires:
    - labels: {partition: a100}
      says: Partition a100 has lost 50% of its capacity. 50% of its nodes are unhealthy.

- name: all have been lost since Prometheus started
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 0x9 0x140
    yarn_nodes{partition="a100", state="running"}: 0x150
    yarn_nodes{partition="a100", state="unhealthy"}: 0x150
    yarn_nodes{partition="a100", state="lost"}: 4x150
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x99 68719476736x50
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="memory"}: _x100 1x50
  fires:
    - labels: {partition: a100}
      says: Partition a100 has lost 100% of its capacity. Hadoop lists 4 lost node(s).

- name: eight of ten are lost, and nothing waits
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x119 214748364800x30
    yarn_nodes{partition="a100", state="running"}: 10x119 2x30
    yarn_nodes{partition="a100", state="unhealthy"}: 0x150
    yarn_nodes{partition="a100", state="lost"}: 0x119 8x30

- name: one of ten goes from a full partition
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x119 966367641600x30
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x9 68719476736x140
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: _x10 1x140

- name: they are replaced in ten minutes
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x129 214748364800x9 1073741824000x10
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x9 68719476736x140
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: _x10 1x140

- name: a batch takes its time on the night's smaller partition
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x9 214748364800x140
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x99 966367641600-1073741824x50
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: _x100 1x50

- name: an autoscaler is on its way back up
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x89 107374182400x34 118111600640+10737418240x25
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x119 68719476736x30
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: _x120 1x30

- name: idle nodes leave beside a queue at its own limit
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x119 214748364800x30
    yarn_partition_free_resources{partition="a100", resource="memory"}: 161061273600x150
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x9 68719476736x140
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="queue_max", limiting_resource="memory"}: _x10 1x140

- name: idle nodes leave beside an impossible request
  at: 150m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x119 214748364800x30
    yarn_partition_free_resources{partition="a100", resource="memory"}: 53687091200x150
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x9 68719476736x140
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="no_node_fits", limiting_resource="memory"}: _x10 1x140

- name: only best-effort work waits
  at: 150m
  policy: |
    queues: {root.ml: {team: ml, class: best_effort}}
  series:
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 1073741824000x119 214748364800x30
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x9 68719476736x140
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: _x10 1x140
