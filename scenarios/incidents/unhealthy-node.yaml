version: 1
description: >
  One of the ten default nodes fills its disk.
duration: 45m
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - at: 10m
    mark: {node: cpu1, state: unhealthy}
