- name: three of four, from one moment on
  at: 119m
  quiet_at: 80m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0x59 0+3x60
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="succeeded"}: 0+4x59 240+1x60
  fires:
    - labels: {queue: root.ml, class: normal, condition: failing}
      says: 75% of the latest applications in root.ml failed.

- name: every one of a job each quarter of an hour
  at: 119m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0x14 1x14 2x14 3x14 4x14 5x14 6x14 7x14
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="succeeded"}: 0x119
  fires:
    - labels: {queue: root.ml, class: normal, condition: failing}
      says: 100% of the latest applications in root.ml failed.

- name: the accounting is switched off
  at: 119m
  series:
    yarn_queue_applications_finished_total{queue="root.ml", leaf="true", outcome="failed"}: 0+3x119
    yarn_queue_applications_finished_total{queue="root.ml", leaf="true", outcome="completed"}: 0+1x119
  fires:
    - labels: {queue: root.ml, class: normal, condition: failing}
      says: 75% of the latest applications in root.ml failed.

- name: one of four
  at: 119m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0+1x119
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="succeeded"}: 0+3x119

- name: a user tries three times
  at: 119m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0x89 1 2 3x27
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="succeeded"}: 0x119

- name: they are killed
  at: 119m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0x119
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="succeeded"}: 0x119
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="killed"}: 0+1x119

- name: the commonest cause is named
  at: 30m
  series:
    yarn_queue_applications_ended_total{queue="root", leaf="false", final_status="failed"}: 0+3x30
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0+3x30
    yarn_queue_application_failures_total{queue="root.ml", leaf="true", cause="exit_code", kind="failed"}: 50+1x30
    yarn_queue_application_failures_total{queue="root.ml", leaf="true", cause="physical_memory", kind="failed"}: 0+2x30
    yarn_queue_application_failures_total{queue="root.ml", leaf="true", cause="killed_by_user", kind="killed"}: 0+9x30
  fires:
    - labels: {queue: root.ml, class: normal, condition: failing}
      says: 100% of the latest applications in root.ml failed. The commonest cause is physical_memory.

- name: one in fifty fails, and the rest have the status ended
  at: 30m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0+1x30
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="ended"}: 0+49x30

- name: eight fail in a quarter of an hour, and then no more
  at: 119m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0x9 1 1 2 2 3 3 4 4 5 5 6 6 7 7 8x95

- name: its team allows for more
  at: 30m
  policy: |
    teams: {ml: {alerts: {failed_share: 90%}}}
    queues: {root.ml: {team: ml}}
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0+3x30
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="succeeded"}: 0+1x30

- name: an hourly batch fails, and the alert stays between its runs
  at: 119m
  quiet_at: 60m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0x4 10x59 20x54
  fires:
    - labels: {queue: root.ml, class: normal, condition: failing}
      says: 100% of the latest applications in root.ml failed.

- name: ten fail in twenty minutes, and then no more
  at: 119m
  series:
    yarn_queue_applications_ended_total{queue="root.ml", leaf="true", final_status="failed"}: 0x9 1 1 2 2 3 3 4 4 4 4 5 5 6 6 7 7 8 8 9 9 10x89
