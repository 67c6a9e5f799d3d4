- name: in a critical queue
  at: 30m
  policy: |
    queues: {root.ml: {wait_objective: 300s, team: ml, class: critical}}
  series:
    yarn_queue_wait_objective_seconds{queue="root.ml"}: 300x30
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x30
  fires:
    - labels: {queue: root.ml, team: ml, class: critical}
      says: Applications in root.ml have waited 30m 0s, against an objective of 5m 0s.

- name: a normal queue, which has its ticket
  at: 30m
  policy: |
    queues: {root.ml: {wait_objective: 5m}}
  series:
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x30
