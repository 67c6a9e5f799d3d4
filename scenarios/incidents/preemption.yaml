version: 1
description: >
  root.research.train borrows every GPU for long containers. Every 50 minutes root.research.notebooks takes back its 12
  for 5 minutes, and the containers that it displaces start over.
duration: 4h
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - submit:
      application: pretrain
      queue: root.research.train
      requests:
        - {containers: 16, label: a100, runs: 12h, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 2}}
  - at: 50m
    every: 50m
    submit:
      application: evaluate
      queue: root.research.notebooks
      requests:
        - {containers: 6, label: a100, runs: 5m, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 2}}
