- name: both stand by
  at: 10m
  quiet_at: 2m
  series:
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 0x10
    yarn_up{instance="rm1:9459"}: 1x10
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x10
    yarn_up{instance="rm2:9459"}: 1x10
  fires:
    - labels: {}
      says: No exporter sees an active ResourceManager (2 reporting). Either nothing can be submitted or scheduled, or the active one's exporter is down.

- name: the only one is down
  at: 10m
  series:
    yarn_up{instance="rm1:9459"}: 0x10
  fires:
    - labels: {}
      says: No exporter sees an active ResourceManager (1 reporting). Either nothing can be submitted or scheduled, or the active one's exporter is down.

- name: one is active
  at: 10m
  series:
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x10
    yarn_up{instance="rm1:9459"}: 1x10
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x10
    yarn_up{instance="rm2:9459"}: 1x10

- name: a failover under way for two minutes
  at: 10m
  series:
    yarn_resourcemanager_active{address="localhost:8088", instance="rm1:9459"}: 1x7 0x2
    yarn_up{instance="rm1:9459"}: 1x10
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x10
    yarn_up{instance="rm2:9459"}: 1x10
