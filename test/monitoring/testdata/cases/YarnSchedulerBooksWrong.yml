- name: 'negative: each metric'
  at: 20m
  quiet_at: 14m
  series:
    yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="memory"}: -2147483648x20
    yarn_queue_booked_resources{figure="reserved", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: -2x20
    yarn_queue_booked_resources{figure="pending", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: -1x20
  fires:
    - labels: {queue: root.ml}
      says: The scheduler goes by wrong amounts for root.ml. On partition a100 they are negative.

- name: 'negative: zero'
  at: 20m
  series:
    yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_queue_booked_resources{figure="reserved", queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_queue_booked_resources{figure="pending", queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20

- name: 'negative: one scrape between two updates'
  at: 20m
  series:
    yarn_queue_booked_resources{figure="pending", queue="root.ml", leaf="true", partition="a100", resource="yarn.io/gpu"}: 0x19 -1

- name: 'no application: a leak'
  at: 20m
  quiet_at: 14m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x20
    yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 2147483648x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 0x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 0x20
  fires:
    - labels: {queue: root.ml}
      says: The scheduler goes by wrong amounts for root.ml. On partition a100 they are too high.

- name: 'no application: an application runs'
  at: 20m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x20
    yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 0x20

- name: 'no application: an empty queue'
  at: 20m
  series:
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_queue_reserved_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 0x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 0x20

- name: 'no application: only Hadoop''s books say so'
  at: 20m
  quiet_at: 14m
  series:
    yarn_queue_booked_resources{figure="used", queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 0x20
    yarn_queue_applications{queue="root.ml", leaf="true", state="pending"}: 0x20
  fires:
    - labels: {queue: root.ml}
      says: The scheduler goes by wrong amounts for root.ml. On partition a100 they are too high.
