version: 1
description: >
  root.research.notebooks asks for 20 GPUs and stops at its maximum of 16, while the other 16 lie idle.
duration: 1h
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - submit:
      application: sweep
      queue: root.research.notebooks
      requests:
        - {containers: 10, label: a100, resources: {memory: 16Gi, vcores: 4, yarn.io/gpu: 2}}
