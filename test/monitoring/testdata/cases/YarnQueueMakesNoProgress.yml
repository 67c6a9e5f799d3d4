- name: 'application limit: Fair holds new ones back for long'
  at: 45m
  quiet_at: 39m
  series:
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 4x45
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 6x45
    yarn_queue_max_applications{queue="root.ml", leaf="true"}: 10x45
    yarn_scheduler_info{scheduler="fair"}: 1x45
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x45
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="app_limit"}: 1x45
  fires:
    - labels: {queue: root.ml, class: normal, partition: a100}
      says: 'Work in root.ml is stuck on partition a100. Conditions: application_limit.'
      reason: app_limit

- name: 'application limit: Fair paces a batch'
  at: 45m
  series:
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 10x45
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 100-1x45
    yarn_queue_max_applications{queue="root.ml", leaf="true"}: 10x45
    yarn_scheduler_info{scheduler="fair"}: 1x45
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x45
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="app_limit"}: 1x45

- name: 'AM limit: an application waits and waits'
  at: 45m
  quiet_at: 39m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x45
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: 1x45
    yarn_queue_am_used_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 6442450944x45
    yarn_queue_am_limit_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 6442450944x45
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal}
      says: 'Work in root.ml is stuck on partition a100. Conditions: master_limit.'
      reason: am_limit (memory)

- name: 'AM limit: the limit paces a batch'
  at: 45m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 600x45
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: 1x45

- name: 'AM limit: the wait has another reason'
  at: 45m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x45
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: 1x45

- name: 'AM limit: a batch that came at once drains'
  at: 45m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x45
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: 1x45
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 100-1x45

- name: 'AM limit: a best-effort queue'
  at: 45m
  policy: |
    queues: {root.ml: {team: ml, class: best_effort}}
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x45
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: 1x45

- name: a running application gets no more containers
  at: 125m
  quiet_at: 119m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x125
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="queue_max", limiting_resource="memory"}: 1x125
    yarn_queue_pending_containers{queue="root.ml", leaf="true"}: 4x125
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 8x125
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal}
      says: 'Work in root.ml is stuck on partition a100. Conditions: backlog.'
      reason: queue_max (memory)

- name: an application does not start, while the queue is served
  at: 125m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="user_limit", limiting_resource="memory"}: 1x125
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 0+10x125
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal}
      says: 'Work in root.ml is stuck on partition a100. Conditions: user_limit.'
      reason: user_limit (memory)

- name: an application does not start, for no known reason
  at: 125m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x125
  fires:
    - labels: {queue: root.ml, class: normal, partition: _default}
      says: 'Work in root.ml is stuck on partition _default. Conditions: not_started.'
      reason: none found

- name: it gets other containers, and no GPUs
  at: 125m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="yarn.io/gpu"}: 1x125
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 0+10x125
    yarn_queue_pending_containers{queue="root.ml", leaf="true"}: 4x125
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x125
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal}
      says: 'Work in root.ml is stuck on partition a100. Conditions: backlog.'
      reason: partition_full (yarn.io/gpu)

- name: small jobs pass a large one
  at: 125m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 103079215104x40 105226698752 103079215104x40 105226698752 103079215104x41
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="fragmented", limiting_resource="memory"}: 1x125
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 0+10x125
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal}
      says: 'Work in root.ml is stuck on partition a100. Conditions: backlog.'
      reason: fragmented (memory)

- name: an application waits its turn behind a batch
  at: 125m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: 1x125
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 966367641600-1073741824x125

- name: a level backlog turns over
  at: 125m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x125
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="queue_max", limiting_resource="memory"}: 1x125
    yarn_queue_pending_containers{queue="root.ml", leaf="true"}: 4x125
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 0+1x125

- name: a batch gets a wave of GPUs each hour
  at: 125m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="yarn.io/gpu"}: 1x125
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 0+10x125
    yarn_queue_pending_containers{queue="root.ml", leaf="true"}: 4x125
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 24x54 16x54 8x15

- name: a limit paces a batch of applications
  at: 125m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="app_limit"}: 1x125
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 200-1x125

- name: a best-effort queue
  at: 125m
  policy: |
    queues: {root.ml: {team: ml, class: best_effort}}
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x125
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x125
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="queue_max", limiting_resource="memory"}: 1x125
    yarn_queue_pending_containers{queue="root.ml", leaf="true"}: 4x125
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x125

- name: 'reservation: the queue gets nothing'
  at: 70m
  quiet_at: 59m
  series:
    yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x70
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x70
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 12x70
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="fragmented", limiting_resource="yarn.io/gpu"}: 1x70
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal}
      says: 'Work in root.ml is stuck on partition a100. Conditions: reservation.'
      reason: fragmented (yarn.io/gpu)

- name: 'reservation: the reservation has outlived its request'
  at: 70m
  series:
    yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x70
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x70
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 0+5x70
  fires:
    - labels: {queue: root.ml, partition: a100, class: normal}
      says: 'Work in root.ml is stuck on partition a100. Conditions: reservation.'
      reason: none found

- name: 'reservation: one reservation follows another'
  at: 70m
  series:
    yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x70
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x70
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 0+1x70

- name: 'reservation: the partition is simply full'
  at: 70m
  series:
    yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x70
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x70
    yarn_queue_container_allocations_total{queue="root.ml", leaf="true"}: 12x70
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: 1x70
