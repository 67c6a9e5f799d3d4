version: 1
description: >
  root.prod.etl may use a100 and has no capacity set there, so its request waits beside 32 idle GPUs (YARN-6044).
duration: 30m
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - submit:
      application: embed
      queue: root.prod.etl
      requests:
        - {containers: 2, label: a100, resources: {memory: 16Gi, vcores: 4, yarn.io/gpu: 1}}
