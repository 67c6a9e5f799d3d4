- name: 'lost: two of ten'
  at: 45m
  quiet_at: 34m
  series:
    yarn_nodes{partition="a100", state="running"}: 10x4 8x40
    yarn_nodes{partition="a100", state="unhealthy"}: 0x45
    yarn_nodes{partition="a100", state="lost"}: 0x4 2x40
  fires:
    - labels: {partition: a100}
      says: Partition a100 lacks nodes. 20% are lost.

- name: 'lost: one of a hundred'
  at: 45m
  series:
    yarn_nodes{partition="a100", state="running"}: 100x4 99x40
    yarn_nodes{partition="a100", state="lost"}: 0x4 1x40

- name: 'lost: a reboot'
  at: 45m
  series:
    yarn_nodes{partition="a100", state="running"}: 10x4 8x14 10x25
    yarn_nodes{partition="a100", state="lost"}: 0x4 2x14 0x25

- name: 'lost: they are replaced, and stay on the list'
  at: 45m
  series:
    yarn_nodes{partition="a100", state="running"}: 10x4 8x2 10x37
    yarn_nodes{partition="a100", state="lost"}: 0x4 2x40

- name: 'lost: they are replaced, and then others leave on purpose'
  at: 45m
  series:
    yarn_nodes{partition="a100", state="running"}: 10x2 8x1 10x1 5x38
    yarn_nodes{partition="a100", state="lost"}: 0x2 2x42
    yarn_nodes{partition="a100", state="shutdown"}: 0x6 5x38

- name: 'lost: they were lost long ago'
  at: 45m
  series:
    yarn_nodes{partition="a100", state="running"}: 10x4 5x40
    yarn_nodes{partition="a100", state="lost"}: 9x45

- name: 'unhealthy: one of ten'
  at: 20m
  quiet_at: 14m
  series:
    yarn_nodes{partition="a100", state="running"}: 9x20
    yarn_nodes{partition="a100", state="unhealthy"}: 1x20
    yarn_nodes{partition="a100", state="lost"}: 0x20
  fires:
    - labels: {partition: a100}
      says: Partition a100 lacks nodes. 10% are often unhealthy. 10% are unhealthy.

- name: 'unhealthy: one of a hundred'
  at: 20m
  series:
    yarn_nodes{partition="a100", state="running"}: 99x20
    yarn_nodes{partition="a100", state="unhealthy"}: 1x20
    yarn_nodes{partition="a100", state="lost"}: 0x20

- name: 'unhealthy: a partition with no nodes'
  at: 20m
  series:
    yarn_nodes{partition="a100", state="running"}: 0x20
    yarn_nodes{partition="a100", state="unhealthy"}: 0x20
    yarn_nodes{partition="a100", state="lost"}: 0x20

- name: 'unhealthy: nodes that were lost long ago do not water it down'
  at: 20m
  series:
    yarn_nodes{partition="a100", state="running"}: 9x20
    yarn_nodes{partition="a100", state="unhealthy"}: 1x20
    yarn_nodes{partition="a100", state="lost"}: 90x20
  fires:
    - labels: {partition: a100}
      says: Partition a100 lacks nodes. 10% are often unhealthy. 10% are unhealthy.

- name: 'lost: a failover forgets them, and the ticket stays'
  at: 90m
  series:
    yarn_resourcemanager_start_time_seconds{instance="rm1:9459"}: 1x50 stale
    yarn_nodes{instance="rm1:9459", partition="a100", state="running"}: 10x4 8x45 stale
    yarn_nodes{instance="rm1:9459", partition="a100", state="lost"}: 0x4 2x45 stale
    yarn_resourcemanager_start_time_seconds{instance="rm2:9459"}: _x53 3180x37
    yarn_nodes{instance="rm2:9459", partition="a100", state="running"}: _x53 3 8x36
    yarn_nodes{instance="rm2:9459", partition="a100", state="lost"}: _x53 0x37
  fires:
    - labels: {partition: a100}
      says: Partition a100 lacks nodes. 20% are lost.

- name: 'lost: they are replaced, the partition scales in, and then there is a failover'
  at: 90m
  series:
    yarn_resourcemanager_start_time_seconds: 1x39 2400x50
    yarn_nodes{partition="a100", state="running"}: 10x4 8x4 10x9 4x70
    yarn_nodes{partition="a100", state="shutdown"}: 0x19 6x19 0x50
    yarn_nodes{partition="a100", state="lost"}: 0x4 2x34 0x50

- name: 'expected: it has never had them all'
  at: 45m
  quiet_at: 29m
  policy: |
    partitions: {a100: {expected_nodes: 10}}
  series:
    yarn_nodes{partition="a100", state="running"}: 8x45
  fires:
    - labels: {partition: a100}
      says: Partition a100 lacks nodes. 20% are missing from its expected size.

- name: 'expected: those that are lost were beyond it'
  at: 45m
  policy: |
    partitions: {a100: {expected_nodes: 4}}
  series:
    yarn_nodes{partition="a100", state="running"}: 10x4 4x40
    yarn_nodes{partition="a100", state="lost"}: 0x4 6x40

- name: 'lost: a third at a time is rebooted'
  at: 90m
  series:
    yarn_nodes{partition="a100", state="running"}: 9x4 6x11 9x4 6x11 9x4 6x11 9x39
    yarn_nodes{partition="a100", state="lost"}: 0x4 3x11 0x4 3x11 0x4 3x11 0x39

- name: 'lost: those that join late after a restart are missed like the others'
  at: 90m
  series:
    yarn_nodes{partition="a100", state="running"}: 7 10x54 8x34
    yarn_nodes{partition="a100", state="lost"}: 0x55 2x34
  fires:
    - labels: {partition: a100}
      says: Partition a100 lacks nodes. 20% are lost.
