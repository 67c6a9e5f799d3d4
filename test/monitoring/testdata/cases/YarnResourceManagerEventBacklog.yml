- name: a lasting backlog
  at: 15m
  quiet_at: 9m
  series:
    yarn_resourcemanager_event_queue_size{dispatcher="scheduler"}: 50000x15
  fires:
    - labels: {dispatcher: scheduler}
      says: 50k events wait in the scheduler dispatcher.

- name: a burst
  at: 15m
  series:
    yarn_resourcemanager_event_queue_size{dispatcher="scheduler"}: 20x12 50000x2
