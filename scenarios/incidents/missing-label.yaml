version: 1
description: >
  A request for GPUs leaves out the label, and so waits on the default partition, which has none.
duration: 30m
labels:
  - {name: a100}
nodes:
  - {name: cpu, count: 10, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, count: 4, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - submit:
      application: tune
      queue: root.research.train
      requests:
        - {containers: 2, resources: {memory: 16Gi, vcores: 4, yarn.io/gpu: 2}}
