version: 1
description: >
  root.research.sandbox has a capacity of 0 and runs a container all the same (YARN-7699).
duration: 30m
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - submit:
      application: shell
      queue: root.research.sandbox
      requests:
        - {resources: {memory: 1Gi, vcores: 1}}
