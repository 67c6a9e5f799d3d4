version: 1
description: >
  root.prod.serve borrows all 32 GPUs and cannot be preempted. root.research.train gets none of its 12.
duration: 1h
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - submit:
      application: inference
      queue: root.prod.serve
      requests:
        - {containers: 8, label: a100, resources: {memory: 32Gi, vcores: 8, yarn.io/gpu: 4}}
  - at: 5m
    submit:
      application: tune
      queue: root.research.train
      requests:
        - {containers: 2, label: a100, resources: {memory: 32Gi, vcores: 8, yarn.io/gpu: 4}}
