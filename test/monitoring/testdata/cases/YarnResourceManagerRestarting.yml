- name: every ten minutes
  at: 40m
  quiet_at: 30m
  series:
    yarn_resourcemanager_start_time_seconds{address="localhost:8088"}: 1x9 stale 660x8 stale 1260x8 stale 1860x9
    yarn_resourcemanager_active{address="localhost:8088"}: 1x9 stale 1x8 stale 1x8 stale 1x9
  fires:
    - labels: {}
      says: The active ResourceManager has restarted or failed over 3 times in a short while.

- name: the two take over from each other
  at: 40m
  series:
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm1:9459"}: 1x19 1200x20
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x9 0x9 1x9 0x10
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm2:9459"}: 2x9 600x19 1800x10
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x9 1x9 0x9 1x10
  fires:
    - labels: {}
      says: The active ResourceManager has restarted or failed over 3 times in a short while.

- name: a rolling restart, and back to the first
  at: 40m
  series:
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm1:9459"}: 1x11 720x7 1200x20
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x9 0x9 1x20
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm2:9459"}: 2x4 300x4 600x30
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x9 1x9 0x20

- name: only the standby restarts
  at: 40m
  series:
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm1:9459"}: 1x40
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x40
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm2:9459"}: 0+60x40
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x40
