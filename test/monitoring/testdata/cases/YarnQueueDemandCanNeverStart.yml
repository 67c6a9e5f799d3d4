- name: a maximum of 0
  at: 20m
  quiet_at: 14m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory", cause="configuration"}: 1x20
  fires:
    - labels: {resource: memory, queue: root.ml, partition: a100, class: normal, condition: zero_limit}
      says: root.ml waits on partition a100, where its limit of memory is 0.
      reason: zero_max (memory)

- name: the queue has a team
  at: 20m
  policy: |
    queues: {root.ml: {team: ml, class: normal}}
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory"}: 1x20
  fires:
    - labels: {resource: memory, team: ml, queue: root.ml, partition: a100, class: normal, condition: zero_limit}
      says: root.ml waits on partition a100, where its limit of memory is 0.
      reason: zero_max (memory)

- name: no application may run
  at: 20m
  series:
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="app_limit"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="app_limit", cause="configuration"}: 1x20
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal, condition: zero_limit}
      says: root.ml waits on partition a100, where its limit is 0.
      reason: app_limit

- name: one user's mistake does not hide it
  at: 20m
  series:
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu", cause="request"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory", cause="configuration"}: 1x20
  fires:
    - labels: {resource: memory, queue: root.ml, partition: a100, class: normal, condition: zero_limit}
      says: root.ml waits on partition a100, where its limit of memory is 0.
      reason: resource_absent (yarn.io/gpu)

- name: a name that needs escaping in queries and links
  at: 20m
  policy: |
    queues: {root.a"b\c d&e+f/#é: {team: R&D, class: normal}}
  series:
    yarn_queue_wait_reason_info{queue="root.a\"b\\c d&e+f/#é", partition="a100", reason="zero_max", limiting_resource="memory"}: 1x20
  fires:
    - labels: {resource: memory, queue: root.a"b\c d&e+f/#é, partition: a100, team: R&D, class: normal, condition: zero_limit}
      says: 'root.a"b\c d&e+f/#é waits on partition a100, where its limit of memory is 0.'
      reason: zero_max (memory)

- name: no queue is reported for three minutes of it
  at: 20m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x7 stale _x2 8589934592x9
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory"}: 1x7 stale _x2 1x9
  fires:
    - labels: {resource: memory, queue: root.ml, partition: a100, class: normal, condition: zero_limit}
      says: root.ml waits on partition a100, where its limit of memory is 0.
      reason: zero_max (memory)

- name: the queue is best-effort
  at: 20m
  policy: |
    queues: {root.ml: {team: ml, class: best_effort}}
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory"}: 1x20

- name: a forgotten label
  at: 20m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu", cause="request"}: 1x20

- name: a full partition
  at: 20m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: 1x20
