- name: full, and collecting half the time
  at: 20m
  quiet_at: 10m
  series:
    yarn_resourcemanager_heap_used_bytes: 20401094656x20
    yarn_resourcemanager_heap_max_bytes: 21474836480x20
    yarn_resourcemanager_gc_seconds_total: 0+30x20
  fires:
    - labels: {}
      says: The ResourceManager's heap is nearly full, and it spends 50% of its time collecting garbage.

- name: full, and seldom collecting
  at: 20m
  series:
    yarn_resourcemanager_heap_used_bytes: 20401094656x20
    yarn_resourcemanager_heap_max_bytes: 21474836480x20
    yarn_resourcemanager_gc_seconds_total: 0+1x20

- name: busy collecting, with room to spare
  at: 20m
  series:
    yarn_resourcemanager_heap_used_bytes: 8589934592x20
    yarn_resourcemanager_heap_max_bytes: 21474836480x20
    yarn_resourcemanager_gc_seconds_total: 0+30x20
