version: 1
description: >
  A job that never ends takes 96 GiB of every 128 GiB node. The next one reserves a node for 64 GiB, and waits.
duration: 90m
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - submit:
      application: stream
      queue: root.prod.etl
      requests:
        - {containers: 10, resources: {memory: 96Gi, vcores: 8}}
  - at: 5m
    submit:
      application: join
      queue: root.prod.etl
      requests:
        - {resources: {memory: 64Gi, vcores: 8}}
