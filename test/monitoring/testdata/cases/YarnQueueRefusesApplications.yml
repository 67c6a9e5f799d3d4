- name: 'application limit: it refuses new ones'
  at: 45m
  quiet_at: 9m
  series:
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 4x45
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 6x45
    yarn_queue_max_applications{queue="root.ml", leaf="true"}: 10x45
  fires:
    - labels: {queue: root.ml, class: normal, condition: full}
      says: root.ml has reached its maximum of applications, and refuses new ones.

- name: 'application limit: one below the limit'
  at: 45m
  series:
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 4x45
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 5x45
    yarn_queue_max_applications{queue="root.ml", leaf="true"}: 10x45

- name: 'application limit: an unused queue with a limit of 0'
  at: 45m
  series:
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 0x45
    yarn_queue_max_applications{queue="root.ml", leaf="true"}: 0x45
    yarn_queue_applications_submitted_total{queue="root.ml", leaf="true"}: 0x45

- name: it is stopped, and a job is still submitted
  at: 45m
  quiet_at: 34m
  series:
    yarn_queue_info{queue="root.ml", leaf="true", state="stopped"}: 1x45
    yarn_queue_application_failures_total{queue="root.ml", leaf="true", cause="queue_stopped", kind="rejected"}: _x19 0 1x25
  fires:
    - labels: {queue: root.ml, class: normal, condition: stopped}
      says: root.ml is stopped, and applications are still submitted to it.

- name: it is retired, and its last job drains
  at: 45m
  series:
    yarn_queue_info{queue="root.ml", leaf="true", state="draining"}: 1x45
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x30 0x14

- name: it refused one when it was last stopped
  at: 45m
  series:
    yarn_queue_info{queue="root.ml", leaf="true", state="stopped"}: 1x45
    yarn_queue_application_failures_total{queue="root.ml", leaf="true", cause="queue_stopped", kind="rejected"}: 1x45
