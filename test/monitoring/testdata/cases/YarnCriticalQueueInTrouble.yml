- name: a forgotten label
  at: 20m
  quiet_at: 14m
  policy: |
    queues: {root.ml: {team: ml, class: critical}}
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 8589934592x20
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x20
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu"}: 1x20
    yarn_queue_unsatisfiable_demand_info{queue="root.ml", partition="a100", reason="resource_absent", limiting_resource="yarn.io/gpu", cause="request"}: 1x20
  fires:
    - labels: {queue: root.ml, partition: a100, team: ml, class: critical}
      says: 'root.ml is in trouble. Conditions: never_starts.'
      reason: resource_absent (yarn.io/gpu)

- name: starved
  at: 40m
  quiet_at: 29m
  policy: |
    queues: {root.ml: {team: ml, class: critical}}
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 17179869184x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 68719476736x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 34359738368x40
  fires:
    - labels: {queue: root.ml, partition: a100, team: ml, class: critical}
      says: 'root.ml is in trouble. Conditions: starved.'
      reason: none found

- name: a normal queue, which has its ticket
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 4x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 2x40
    yarn_queue_guaranteed_resources{queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 8x40

- name: its applications fail
  at: 30m
  quiet_at: 15m
  policy: |
    queues: {root.ml: {class: critical}}
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0+3x30
    yarn_queue_application_failures_total{queue="root.ml", leaf="true", cause="localization", kind="failed"}: 0+3x30
  fires:
    - labels: {queue: root.ml, class: critical}
      says: 'root.ml is in trouble. Conditions: failing. The commonest cause of failure is localization.'
      reason: none found
