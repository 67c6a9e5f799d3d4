- name: one waits on and on
  at: 30m
  quiet_at: 9m
  policy: |
    queues: {root.ml: {wait_objective: 300s, team: ml, class: normal}}
  series:
    yarn_queue_wait_objective_seconds{queue="root.ml"}: 300x30
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x30
  fires:
    - labels: {queue: root.ml, team: ml, class: normal}
      says: Applications in root.ml have waited 30m 0s, against an objective of 5m 0s.

- name: each is a little late
  at: 30m
  policy: |
    queues: {root.ml: {wait_objective: 300s}}
  series:
    yarn_queue_wait_objective_seconds{queue="root.ml"}: 300x30
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x7 stale _ 0+60x7 stale _ 0+60x7 stale
  fires:
    - labels: {queue: root.ml, class: normal}
      says: Applications in root.ml have waited 7m 0s, against an objective of 5m 0s.

- name: the mean wait is above it
  at: 30m
  policy: |
    queues: {root.ml: {wait_objective: 300s}}
  series:
    yarn_queue_wait_objective_seconds{queue="root.ml"}: 300x30
    yarn_queue_application_wait_seconds_sum{queue="root.ml", leaf="true"}: 0+600x30
    yarn_queue_application_wait_seconds_count{queue="root.ml", leaf="true"}: 0+1x30
  fires:
    - labels: {queue: root.ml, class: normal}
      says: Applications in root.ml have waited 10m 0s, against an objective of 5m 0s.

- name: one is a minute late
  at: 30m
  policy: |
    queues: {root.ml: {wait_objective: 300s}}
  series:
    yarn_queue_wait_objective_seconds{queue="root.ml"}: 300x30
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: _x20 0+60x6 stale

- name: all are in time
  at: 30m
  policy: |
    queues: {root.ml: {wait_objective: 300s}}
  series:
    yarn_queue_wait_objective_seconds{queue="root.ml"}: 300x30
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 120x30
    yarn_queue_application_wait_seconds_sum{queue="root.ml", leaf="true"}: 0+120x30
    yarn_queue_application_wait_seconds_count{queue="root.ml", leaf="true"}: 0+1x30

- name: there is no objective
  at: 30m
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x30

- name: a best-effort queue has inherited one
  at: 30m
  policy: |
    queues: {root.ml: {wait_objective: 300s, team: ml, class: best_effort}}
  series:
    yarn_queue_wait_objective_seconds{queue="root.ml"}: 300x30
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x30

- name: the master runs at once, and its workers do not come
  at: 30m
  policy: |
    queues: {root.ml: {wait_objective: 5m}}
  series:
    yarn_queue_longest_wait_seconds{queue="root.ml", leaf="true"}: 0+60x30
    yarn_queue_wait_objective_seconds{queue="root.ml"}: 300x30
  fires:
    - labels: {queue: root.ml, class: normal}
      says: Applications in root.ml have waited 30m 0s, against an objective of 5m 0s.
