- name: six times its usual
  at: 171h
  quiet_at: 168h45m
  interval: 30m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_queue_info{queue="root.ml", leaf="true"}: 1x342
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 10x335 60x6
  fires:
    - labels: {queue: root.ml, class: normal}
      says: root.ml has held far more yarn.io/gpu on partition a100 than in any hour of its last week.

- name: it was idle, and had no series
  at: 171h
  interval: 30m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_queue_info{queue="root.ml", leaf="true"}: 1x342
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: _x336 60x6
  fires:
    - labels: {queue: root.ml, class: normal}
      says: root.ml has held far more yarn.io/gpu on partition a100 than in any hour of its last week.

- name: a steady service stops
  at: 171h
  interval: 30m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_queue_info{queue="root.ml", leaf="true"}: 1x342
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 50x335 0x6
  fires:
    - labels: {queue: root.ml, class: normal}
      says: root.ml has held far less yarn.io/gpu on partition a100 than in any hour of its last week.

- name: a weekly batch
  at: 171h
  interval: 30m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_queue_info{queue="root.ml", leaf="true"}: 1x342
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 60x5 0x329 60x6

- name: a queue that rests at the weekend
  at: 171h
  interval: 30m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_queue_info{queue="root.ml", leaf="true"}: 1x342
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 0x5 50x329 0x6

- name: ten times its usual, and still small
  at: 171h
  interval: 30m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_queue_info{queue="root.ml", leaf="true"}: 1x342
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 1x335 10x6

- name: there are only six days of history
  at: 171h
  interval: 30m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: _x50 100x292
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: _x50 100x292
    yarn_queue_info{queue="root.ml", leaf="true"}: _x50 1x292
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: _x50 50x285 0x6

- name: the queue is new
  at: 171h
  interval: 30m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_partition_capacity_resources{partition="a100", resource="yarn.io/gpu"}: 100x342
    yarn_queue_info{queue="root.ml", leaf="true"}: _x335 1x7
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: _x336 60x6
