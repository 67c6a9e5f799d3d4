- name: the idle ones are scattered
  at: 40m
  quiet_at: 29m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 16x40
    yarn_partition_free_resources{partition="a100", resource="yarn.io/gpu"}: 6x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="fragmented", limiting_resource="yarn.io/gpu"}: 1x40
  fires:
    - labels: {resource: yarn.io/gpu, queue: root.ml, partition: a100, class: normal, condition: free_gpus}
      says: 6 GPU(s) are idle on partition a100 while root.ml waits for some.
      reason: fragmented (yarn.io/gpu)

- name: nearly all are held
  at: 40m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 16x40
    yarn_partition_free_resources{partition="a100", resource="yarn.io/gpu"}: 1x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40

- name: nothing waits
  at: 40m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 16x40
    yarn_partition_free_resources{partition="a100", resource="yarn.io/gpu"}: 16x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 0x40

- name: the idle ones are on another partition
  at: 40m
  series:
    yarn_partition_capacity_resources{partition="t4", resource="yarn.io/gpu"}: 16x40
    yarn_partition_free_resources{partition="t4", resource="yarn.io/gpu"}: 16x40
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 16x40
    yarn_partition_free_resources{partition="a100", resource="yarn.io/gpu"}: 0x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40

- name: the request can never start, which has its own alert
  at: 40m
  series:
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 16x40
    yarn_partition_free_resources{partition="a100", resource="yarn.io/gpu"}: 16x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="zero_max", limiting_resource="memory"}: 1x40
