- name: two queues get nothing beside free capacity
  at: 40m
  quiet_at: 10m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: 1x40
    yarn_queue_pending_resources{queue="root.etl", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.etl", partition="a100", reason="unknown"}: 1x40
  fires:
    - labels: {}
      says: No container is allocated in any queue or partition, although requests for 8GiB of memory wait.

- name: new applications of one queue cannot start
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: 1x40
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x40
    yarn_queue_live_applications{queue="root.ml", leaf="true", state="accepted", application_type="SPARK"}: 3x40
  fires:
    - labels: {}
      says: No container is allocated in any queue or partition, although requests for 8GiB of memory wait.

- name: the backlog reaches the ApplicationMaster limit
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: 1x4 stale
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: _x5 1x35
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x40
    yarn_queue_live_applications{queue="root.ml", leaf="true", state="accepted", application_type="SPARK"}: 9x40
  fires:
    - labels: {}
      says: No container is allocated in any queue or partition, although requests for 8GiB of memory wait.

- name: an empty queue's first ApplicationMaster cannot start
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: 1x40
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x40
    yarn_queue_live_applications{queue="root.ml", leaf="true", state="accepted", application_type="SPARK"}: 9x40
  fires:
    - labels: {}
      says: No container is allocated in any queue or partition, although requests for 8GiB of memory wait.

- name: heartbeats are no longer processed
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 9000x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 0x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="partition_full", limiting_resource="memory"}: 1x40
  fires:
    - labels: {}
      says: No container is allocated in any queue or partition, although requests for 8GiB of memory wait.

- name: events pile up
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 0x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_resourcemanager_event_queue_size{dispatcher="scheduler"}: 20000+5000x40
  fires:
    - labels: {}
      says: No container is allocated in any queue or partition, although requests for 8GiB of memory wait.

- name: the stall has ended
  at: 40m
  quiet_at: 10m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x34 510+10x5
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: 1x40
    yarn_queue_pending_resources{queue="root.etl", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.etl", partition="a100", reason="unknown"}: 1x40

- name: other queues get containers
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500+1x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: 1x40
    yarn_queue_pending_resources{queue="root.etl", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.etl", partition="a100", reason="unknown"}: 1x40

- name: long jobs fill the cluster
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 2147483648x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: 1x40
    yarn_queue_pending_resources{queue="root.etl", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.etl", partition="a100", reason="unknown"}: 1x40

- name: one user's request is unexplained
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: 1x40

- name: one user's ApplicationMaster is unexplained
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: 1x40
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x40
    yarn_queue_live_applications{queue="root.ml", leaf="true", state="accepted", application_type="SPARK"}: 1x40

- name: idle notebooks fill the ApplicationMaster limit, and one scrape lacks the reason
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="unknown"}: _x10 1 stale
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: 1x9 stale 1x29
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x40
    yarn_queue_live_applications{queue="root.ml", leaf="true", state="accepted", application_type="SPARK"}: 9x40

- name: ApplicationMasters are above Fair's maxAMShare
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 0x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="am_limit", limiting_resource="memory"}: 1x40
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x40
    yarn_queue_live_applications{queue="root.ml", leaf="true", state="accepted", application_type="SPARK"}: 2x40
    yarn_scheduler_info{scheduler="fair"}: 1x40

- name: a limit on running applications holds the new ones
  at: 40m
  series:
    yarn_queue_pending_resources{queue="root", leaf="false", partition="a100", resource="memory"}: 8589934592x40
    yarn_queue_container_allocations_total{queue="root", leaf="false"}: 500x40
    yarn_scheduler_node_updates_total: 0+600x40
    yarn_nodes{partition="a100", state="running"}: 10x40
    yarn_partition_capacity_resources{partition="a100", resource="memory"}: 68719476736x40
    yarn_partition_free_resources{partition="a100", resource="memory"}: 51539607552x40
    yarn_queue_pending_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_allocated_resources{queue="root.ml", leaf="true", partition="a100", resource="memory"}: 4294967296x40
    yarn_queue_wait_reason_info{queue="root.ml", partition="a100", reason="app_limit"}: 1x40
    yarn_queue_oldest_waiting_application_age_seconds{queue="root.ml", leaf="true"}: 0+60x40
    yarn_queue_live_applications{queue="root.ml", leaf="true", state="accepted", application_type="SPARK"}: 3x40

- name: the state store hangs
  at: 15m
  quiet_at: 11m
  series:
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x15
    yarn_oldest_new_saving_application_age_seconds: 0+60x15
  fires:
    - labels: {condition: not_saved}
      says: 1 submission(s) hang in NEW_SAVING, because the ResourceManager's state store does not answer.

- name: a submission is being saved at every scrape
  at: 15m
  series:
    yarn_queue_applications{queue="root.ml", leaf="true", state="active"}: 1x15
    yarn_oldest_new_saving_application_age_seconds: 2x15
