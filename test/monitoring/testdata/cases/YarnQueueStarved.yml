- name: below it in all that it asks for, while the reason changes
  at: 40m
  quiet_at: 29m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="yarn.io/gpu"}: 1x19 stale
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="fragmented", limiting_resource="yarn.io/gpu"}: _x20 1x20
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal, condition: starved}
      says: root.ml holds 50% of its guarantee on partition a100, and waits for more.
      reason: fragmented (yarn.io/gpu)

- name: a sibling has borrowed up to the parent's maximum
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="ancestor_max", limiting_resource="yarn.io/gpu"}: 1x40
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal, condition: starved}
      says: root.ml holds 50% of its guarantee on partition a100, and waits for more.
      reason: ancestor_max (yarn.io/gpu)

- name: no reason is known
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal, condition: starved}
      says: root.ml holds 50% of its guarantee on partition a100, and waits for more.
      reason: none found

- name: its GPU guarantee is used up
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="yarn.io/gpu"}: 1x40

- name: it asks for GPUs and is guaranteed none
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 0x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 0x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40

- name: its own user limit is in the way
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="user_limit", limiting_resource="memory"}: 1x40

- name: its own AM limit is in the way
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: 1x40

- name: it asks for nothing
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x40

- name: a brief wait
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x19 34359738368x20

- name: its own limit on running applications is in the way
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 1x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="app_limit"}: 1x40

- name: in memory alone
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 16x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 16x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 8x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: 1x40
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal, condition: starved}
      says: root.ml holds 25% of its guarantee on partition a100, and waits for more.
      reason: partition_full (memory)

- name: vcores are short, and it has its share of them
  at: 40m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 16x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 16x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 8x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="vcores"}: 1x40

- name: a normal queue with a team
  at: 40m
  policy: |
    queues: {root.ml: {team: ml, class: normal}}
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
  fires:
    - labels: {team: ml, queue: root.ml, partition: a100, class: normal, condition: starved}
      says: root.ml holds 25% of its guarantee on partition a100, and waits for more.
      reason: none found

- name: a best-effort queue
  at: 40m
  policy: |
    queues: {root.ml: {team: ml, class: best_effort}}
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40

- name: the queue's policy asks for less
  at: 40m
  policy: |
    queues: {root: {alerts: {starved_below: 20%}}}
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40

- name: it is switched off
  at: 40m
  policy: |
    queues: {root.ml: {alerts: {starved: false}}}
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40

- name: a critical queue, which has its page
  at: 40m
  policy: |
    queues: {root.ml: {class: critical}}
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40

- name: a failover of eight minutes does not start it again
  at: 31m
  quiet_at: 29m
  series:
    yarn_queue_pending_resources{instance="rm1:9459", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x12 stale
    yarn_queue_allocated_resources{instance="rm1:9459", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x12 stale
    yarn_queue_guaranteed_resources{instance="rm1:9459", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x12 stale
    yarn_queue_pending_resources{instance="rm2:9459", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: _x21 4x10
    yarn_queue_allocated_resources{instance="rm2:9459", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: _x21 2x10
    yarn_queue_guaranteed_resources{instance="rm2:9459", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: _x21 8x10
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal, condition: starved}
      says: root.ml holds 25% of its guarantee on partition a100, and waits for more.
      reason: none found
