version: 1
description: >
  root.prod.etl holds 128 GiB for two days. Then one job takes another 1,024 GiB and keeps it.
duration: 52h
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
        - {containers: 8, resources: {memory: 16Gi, vcores: 2}}
  - at: 49h
    submit:
      application: cross-join
      queue: root.prod.etl
      requests:
        - {containers: 64, resources: {memory: 16Gi, vcores: 2}}
