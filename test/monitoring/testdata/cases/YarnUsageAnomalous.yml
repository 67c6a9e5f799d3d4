- name: 'INF: the usage of applications, once'
  at: 20m
  quiet_at: 14m
  series:
    yarn_queue_nonfinite_usage_applications{queue="root.ml", leaf="true"}: 2x20
    yarn_queue_nonfinite_usage_applications{queue="root", leaf="false"}: 2x20
    yarn_scrape_nonfinite_values{source="apps", field="queueUsagePercentage"}: 2x20
  fires:
    - labels: {queue: root.ml, class: normal, condition: non_finite}
      says: Hadoop gives 2 percentage(s) as INF or NaN, for applications in root.ml.

- name: 'INF: a field of the scheduler'
  at: 20m
  series:
    yarn_scrape_nonfinite_values{source="scheduler", field="usedCapacity"}: 1x20
  fires:
    - labels: {condition: non_finite}
      says: Hadoop gives 1 percentage(s) as INF or NaN.

- name: 'INF: a field of an application with no known queue'
  at: 20m
  series:
    yarn_queue_nonfinite_usage_applications{queue="root.ml", leaf="true"}: 0x20
    yarn_scrape_nonfinite_values{source="apps", field="queueUsagePercentage"}: 1x20
  fires:
    - labels: {condition: non_finite}
      says: Hadoop gives 1 percentage(s) as INF or NaN.

- name: 'INF: all are finite'
  at: 20m
  series:
    yarn_queue_nonfinite_usage_applications{queue="root.ml", leaf="true"}: 0x20

- name: 'partition: more than there is'
  at: 20m
  quiet_at: 14m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 103079215104x20
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x20
  fires:
    - labels: {partition: a100, condition: overcommitted}
      says: The queues hold more than partition a100 has.

- name: 'partition: full'
  at: 20m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 68719476736x20
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x20

- name: 'partition: vcores, which the default calculator ignores'
  at: 20m
  series:
    yarn_queue_allocated_resources{queue="root", leaf="false", partition="a100", resource="vcores"}: 80x20
    yarn_partition_capacity_resources{partition="a100", resource="vcores"}: 40x20

- name: 'maximum: on an exclusive partition'
  at: 50m
  quiet_at: 44m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x50
    yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x50
    yarn_partition_info{partition="a100", exclusive="true"}: 1x50
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal, condition: above_maximum}
      says: root.ml stays above its maximum on partition a100.

- name: 'maximum: at the maximum, far above the guarantee'
  at: 50m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x50
    yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x50
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 1x50

- name: 'maximum: borrowing on a non-exclusive partition'
  at: 50m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x50
    yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x50
    yarn_partition_info{partition="a100", exclusive="false"}: 1x50

- name: 'maximum: vcores, which the default calculator ignores'
  at: 50m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 80x50
    yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 40x50

- name: 'maximum: the maximum has just been lowered'
  at: 50m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x50
    yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x19 4x30

- name: 'no guarantee: no guarantee in any resource'
  at: 20m
  quiet_at: 14m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 2x20
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="vcores"}: 0x20
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="_default", resource="memory"}: 68719476736x20
    yarn_partition_info{partition="a100", exclusive="true"}: 1x20
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal, condition: no_guarantee}
      says: root.ml holds 8GiB of memory on partition a100, where it is guaranteed nothing.

- name: 'no guarantee: only the GPU guarantee rounds down to 0'
  at: 20m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 1x20
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x20
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 0x20

- name: 'no guarantee: it holds nothing'
  at: 20m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20

- name: 'no guarantee: the partition is non-exclusive'
  at: 20m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_partition_info{partition="a100", exclusive="false"}: 1x20

- name: 'no guarantee: the guarantee is not known'
  at: 20m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20

- name: 'no guarantee: the queue is best-effort'
  at: 20m
  policy: |
    queues: {root.ml: {team: ml, class: best_effort}}
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 1073741824x20
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20

- name: 'maximum: the excess drains by itself'
  at: 119m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 12x39 10x39 8x39
    yarn_queue_max_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x119
