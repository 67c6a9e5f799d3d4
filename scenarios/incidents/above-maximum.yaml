version: 1
description: >
  root.research.notebooks holds 12 GPUs. Then the spot nodes are shut down, and its maximum falls from 16 to 8.
duration: 1h
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 2, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
  - {name: spot, count: 4, label: a100, resources: {memory: 128Gi, vcores: 32, yarn.io/gpu: 4}}
steps:
  - submit:
      application: tune
      queue: root.research.notebooks
      requests:
        - {containers: 2, label: a100, resources: {memory: 32Gi, vcores: 8, yarn.io/gpu: 6}}
  - at: 10m
    mark: {node: spot, state: shutdown}
