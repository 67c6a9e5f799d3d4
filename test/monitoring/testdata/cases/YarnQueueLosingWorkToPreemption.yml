- name: 4 of the 10 GPUs that it holds on two partitions work for nothing
  at: 4h
  quiet_at: 10m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 549755813888x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="_default", resource="yarn.io/gpu"}: 2x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="yarn.io/gpu"}: 0+240x240
  fires:
    - labels: {queue: root.ml, class: normal, condition: preempted}
      says: In three hours, root.ml lost work to preemption equal to 40% of what it held.

- name: half of its memory
  at: 4h
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 549755813888x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 274877906944x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="memory"}: 0+8246337208320x240
  fires:
    - labels: {queue: root.ml, class: normal, condition: preempted}
      says: In three hours, root.ml lost work to preemption equal to 50% of what it held.

- name: a small share
  at: 4h
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 549755813888x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 100x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="yarn.io/gpu"}: 0+240x240

- name: a large share of very little
  at: 4h
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 549755813888x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="yarn.io/gpu"}: 0+60x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="memory"}: 0+515396075520x240

- name: a custom resource in bytes, for which no floor is known
  at: 4h
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 549755813888x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="scratch"}: 2147483648x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="scratch"}: 0+64424509440x240
    yarn_resource_info{resource="scratch", unit="bytes"}: 1x240

- name: the counter starts again after a restart
  at: 4h
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 549755813888x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 10x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="yarn.io/gpu"}: 9000000x179 0x60

- name: a best-effort queue
  at: 4h
  policy: |
    queues: {root.ml: {team: ml, class: best_effort}}
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 1073741824x240
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="yarn.io/gpu"}: 0+240x240

- name: one ordinary preemption of long containers
  at: 4h
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x240
    yarn_queue_preempted_resource_seconds_total{queue="root.ml", leaf="true", resource="yarn.io/gpu"}: 0x116 50000 100000 150000 200000x120
