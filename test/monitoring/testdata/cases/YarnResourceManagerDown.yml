- name: one of a pair is down
  at: 15m
  quiet_at: 9m
  series:
    yarn_resourcemanager_up{address="localhost:8088", instance="rm1:9459"}: 0x15
    yarn_resourcemanager_up{address="localhost:8088", instance="rm2:9459"}: 1x15
  fires:
    - labels: {address: 'localhost:8088', instance: 'rm1:9459'}
      says: 'The exporter rm1:9459 gets no steady answer from the ResourceManager at localhost:8088.'

- name: a restart
  at: 15m
  series:
    yarn_resourcemanager_up{address="localhost:8088", instance="rm1:9459"}: 1x10 0x4

- name: it answers between crashes
  at: 15m
  series:
    yarn_resourcemanager_start_time_seconds{address="localhost:8088", instance="rm2:9459"}: 0+60x30
    yarn_resourcemanager_active{address="localhost:8088", instance="rm2:9459"}: 0x30
  fires:
    - labels: {instance: 'rm2:9459', address: 'localhost:8088'}
      says: 'The exporter rm2:9459 gets no steady answer from the ResourceManager at localhost:8088.'
