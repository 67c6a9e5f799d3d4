- name: a forgotten label
  at: 20m
  quiet_at: 14m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu", cause="request"}: 1x20
  fires:
    - labels: {resource: yarn.io/gpu, queue: root.ml, partition: a100, class: normal}
      says: A request in root.ml cannot be met on partition a100, for lack of yarn.io/gpu.
      reason: resource_absent (yarn.io/gpu)

- name: a shape that fits no node
  at: 20m
  series:
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="no_node_fits"}: 1x20
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal}
      says: A request in root.ml cannot be met on partition a100.
      reason: no_node_fits

- name: an empty queue is at its maximum
  at: 20m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="queue_max", limiting_resource="memory"}: 1x20
  fires:
    - labels: {resource: memory, queue: root.ml, partition: a100, class: normal}
      says: A request in root.ml cannot be met on partition a100, for lack of memory.
      reason: queue_max (memory)

- name: a busy queue is at its maximum
  at: 20m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="queue_max", limiting_resource="memory"}: 1x20

- name: nodes are being started for it
  at: 20m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 0x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="memory"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="memory", cause="nodes"}: 1x20

- name: in a best-effort queue
  at: 20m
  policy: |
    queues: {root.ml: {team: ml, class: best_effort}}
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu", cause="request"}: 1x20

- name: a maximum of 0, which has its own alert
  at: 20m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory"}: 1x20
