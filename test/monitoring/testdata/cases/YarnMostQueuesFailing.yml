- name: three of four
  at: 30m
  quiet_at: 11m
  series:
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="failed"}: 0+1x30
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="succeeded"}: 0x30
    yarn_queue_applications_ended_total{queue="root.b", leaf="true", final_status="failed"}: 0+1x30
    yarn_queue_applications_ended_total{queue="root.b", leaf="true", final_status="succeeded"}: 0x30
    yarn_queue_applications_ended_total{queue="root.c", leaf="true", final_status="failed"}: 0+1x30
    yarn_queue_applications_ended_total{queue="root.c", leaf="true", final_status="succeeded"}: 0x30
    yarn_queue_applications_ended_total{queue="root.d", leaf="true", final_status="failed"}: 0x30
    yarn_queue_applications_ended_total{queue="root.d", leaf="true", final_status="succeeded"}: 0+1x30
  fires:
    - labels: {}
      says: In 3 queues, most applications of the last 30 minutes failed.

- name: one user's loop on a quiet night
  at: 30m
  series:
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="failed"}: 0+1x30
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="succeeded"}: 0x30

- name: two of three
  at: 30m
  series:
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="failed"}: 0+1x30
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="succeeded"}: 0x30
    yarn_queue_applications_ended_total{queue="root.b", leaf="true", final_status="failed"}: 0+1x30
    yarn_queue_applications_ended_total{queue="root.b", leaf="true", final_status="succeeded"}: 0x30
    yarn_queue_applications_ended_total{queue="root.c", leaf="true", final_status="failed"}: 0x30
    yarn_queue_applications_ended_total{queue="root.c", leaf="true", final_status="succeeded"}: 0+1x30

- name: a blip of two minutes
  at: 30m
  series:
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="failed"}: 0x4 5 10x24
    yarn_queue_applications_ended_total{queue="root.b", leaf="true", final_status="failed"}: 0x4 5 10x24

- name: every job fails, and they run each quarter of an hour
  at: 58m
  series:
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="failed"}: 0x4 4x14 8x14 12x14 16x8
    yarn_queue_applications_ended_total{queue="root.b", leaf="true", final_status="failed"}: 0x4 4x14 8x14 12x14 16x8
  fires:
    - labels: {}
      says: In 2 queues, most applications of the last 30 minutes failed.

- name: one round fails everywhere, and that is all
  at: 58m
  series:
    yarn_queue_applications_ended_total{queue="root.a", leaf="true", final_status="failed"}: 0x4 9x53
    yarn_queue_applications_ended_total{queue="root.b", leaf="true", final_status="failed"}: 0x4 9x53
