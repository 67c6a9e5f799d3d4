- name: three of four
  at: 50m
  quiet_at: 44m
  series:
    yarn_queue_pending_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.a", leaf="true"}: 7x50
    yarn_queue_pending_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.b", leaf="true"}: 7x50
    yarn_queue_pending_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.c", leaf="true"}: 7x50
    yarn_queue_applications{queue="root.a", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.b", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.c", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.d", leaf="true", state="active"}: 1x50
  fires:
    - labels: {}
      says: 3 queues have long been waiting, and get no containers.

- name: three of seven
  at: 50m
  series:
    yarn_queue_pending_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.a", leaf="true"}: 7x50
    yarn_queue_pending_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.b", leaf="true"}: 7x50
    yarn_queue_pending_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.c", leaf="true"}: 7x50
    yarn_queue_applications{queue="root.a", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.b", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.c", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.d", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.e", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.f", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.g", leaf="true", state="active"}: 1x50

- name: two of three
  at: 50m
  series:
    yarn_queue_pending_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.a", leaf="true"}: 7x50
    yarn_queue_pending_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.b", leaf="true"}: 7x50
    yarn_queue_applications{queue="root.a", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.b", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.c", leaf="true", state="active"}: 1x50

- name: they are below their guarantees, and served
  at: 50m
  series:
    yarn_queue_pending_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.a", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.a", leaf="true"}: 0+1x50
    yarn_queue_pending_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.b", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.b", leaf="true"}: 0+1x50
    yarn_queue_pending_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 8589934592x50
    yarn_queue_allocated_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 0x50
    yarn_queue_guaranteed_resources{queue="root.c", leaf="true", partition="a100", resource="memory"}: 68719476736x50
    yarn_queue_container_allocations_total{queue="root.c", leaf="true"}: 0+1x50
    yarn_queue_applications{queue="root.a", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.b", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.c", leaf="true", state="active"}: 1x50
    yarn_queue_applications{queue="root.d", leaf="true", state="active"}: 1x50
