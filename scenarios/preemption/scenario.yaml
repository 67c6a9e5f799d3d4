version: 1
description: >
  root.batch takes all 8 GPUs of a100. root.urgent then asks for the 4 that it is guaranteed, and root.batch
  loses two containers that have run for 3 whole seconds.
labels:
  - {name: a100}
nodes:
  - {name: d1, resources: {memory: 16Gi, vcores: 16}}
  - {name: g1, label: a100, resources: {memory: 32Gi, vcores: 16, yarn.io/gpu: 8}}
steps:
  - at: 0s
    submit:
      application: sweep
      queue: root.batch
      user: ml
      requests:
        - {containers: 4, label: a100, resources: {memory: 8Gi, vcores: 4, yarn.io/gpu: 2}}
  - at: 2800ms
    submit:
      application: hotfix
      queue: root.urgent
      user: ops
      requests:
        - {containers: 2, label: a100, resources: {memory: 8Gi, vcores: 4, yarn.io/gpu: 2}}
