version: 1
description: >
  Two of the four GPU nodes stop sending heartbeats.
duration: 45m
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - at: 10m
    mark: {node: gpu1, state: lost}
  - mark: {node: gpu2, state: lost}
