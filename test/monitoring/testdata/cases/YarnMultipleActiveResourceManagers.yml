- name: two are active, under the same address
  at: 10m
  quiet_at: 2m
  series:
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x10
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm1:9459"}: 1000x10
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 1x10
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm2:9459"}: 2000x10
    yarn_up: 1x10
  fires:
    - labels: {}
      says: 2 ResourceManagers are active at once, and may each hand out the same resources.

- name: one is active
  at: 10m
  series:
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x10
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm1:9459"}: 1000x10
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x10
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm2:9459"}: 2000x10
    yarn_up: 1x10

- name: two exporters watch the same one, under different addresses
  at: 10m
  series:
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x10
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm1:9459"}: 1000x10
    yarn_resourcemanager_active{address="rm1:8088", instance="rm2:9459"}: 1x10
    yarn_resourcemanager_start_time_seconds{address="rm1:8088", instance="rm2:9459"}: 1000x10
    yarn_up: 1x10

- name: they overlap at a failover
  at: 10m
  series:
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x10
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm1:9459"}: 1000x10
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x8 1x1
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm2:9459"}: 2000x10
    yarn_up: 1x10
