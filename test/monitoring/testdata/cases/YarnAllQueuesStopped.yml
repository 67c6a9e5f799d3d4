- name: both of them
  at: 20m
  quiet_at: 9m
  series:
    yarn_queue_info{queue="root.ml", leaf="true", state="stopped"}: 1x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x20
    yarn_queue_info{queue="root.etl", leaf="true", state="stopped"}: 1x20
    yarn_queue_applications{queue="root.etl", leaf="true", state="active"}: 1x20
  fires:
    - labels: {condition: all_stopped}
      says: All 2 queue(s) in use refuse new applications.

- name: root, above the only one
  at: 20m
  series:
    yarn_queue_info{queue="root.ml", leaf="true", state="stopped"}: 1x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x20
    yarn_queue_info{queue="root", leaf="false", state="stopped"}: 1x20
  fires:
    - labels: {condition: all_stopped}
      says: All 1 queue(s) in use refuse new applications.

- name: one of two
  at: 20m
  series:
    yarn_queue_info{queue="root.ml", leaf="true", state="stopped"}: 1x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x20
    yarn_queue_applications{queue="root.etl", leaf="true", state="active"}: 1x20

- name: the only one in use, which has its ticket
  at: 20m
  series:
    yarn_queue_info{queue="root.ml", leaf="true", state="stopped"}: 1x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x20
    yarn_queue_applications_submitted_total{queue="root.default", leaf="true"}: 0x20

- name: for three minutes, while a source has long been failing
  at: 40m
  series:
    yarn_conditions_complete: 1 0x39
    yarn_queue_info{queue="root.ml", leaf="true", state="stopped"}: _x15 1x2 stale
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x40
